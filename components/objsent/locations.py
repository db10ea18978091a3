"""Where a pipeline's files are."""

from importlib.util import find_spec
from pathlib import Path

from objsent.errors import InputError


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
    raise InputError(f"{name!r} is neither an installed pipeline nor a folder with a config.cfg.")
