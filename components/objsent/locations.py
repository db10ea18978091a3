"""Where a pipeline's files are."""

from importlib.util import find_spec
from pathlib import Path

from objsent.errors import InputError
from objsent.language import built_in_languages


def pipeline_folder(name: str) -> Path:
    """`name` is an installed pipeline, `objsent_en:fast`, or a saved pipeline's folder."""
    package, _, variant = name.partition(":")
    found = find_spec(package) if package.isidentifier() else None
    folders = [Path(name)]
    if found and found.origin:
        root = Path(found.origin).parent
        # The layout of the shipped pipelines, then that of `spacy package`.
        folders = [root / (variant or "default"), *root.glob(f"{package}-*"), *folders]
    for folder in folders:
        if (folder / "config.cfg").is_file():
            return folder
    lang = package.removeprefix("objsent_")
    if not found and lang != package and lang in built_in_languages():
        raise not_installed(lang)
    raise InputError(f"{name!r} is neither an installed pipeline nor a folder with a config.cfg.")


def not_installed(lang: str) -> InputError:
    languages = built_in_languages()
    if lang not in languages:
        return InputError(
            f"No pipeline is installed for the language {lang!r}. Built in: {', '.join(languages)}."
        )
    return InputError(
        f"The pipeline objsent_{lang} is not installed. In the objsent checkout, run: "
        f"pip install . ./pipelines/{lang}\n"
        "TOM, which scores whole posts, works without it: `--method tom`, or "
        f'objsent.load("{lang}", method="tom").'
    )
