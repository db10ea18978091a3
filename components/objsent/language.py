"""Language data: one folder under `lang/` for each language."""

import tomllib
from pathlib import Path
from typing import Any

from objsent.errors import InputError

_BUILT_IN = Path(__file__).parent / "lang"


def built_in_languages() -> list[str]:
    return sorted(path.parent.name for path in _BUILT_IN.glob("*/language.toml"))


def language_folder(lang: str, folder: str | None = None) -> Path:
    """The user's `folder` if there is one, or else the built-in one for `lang`."""
    path = Path(folder) if folder else _BUILT_IN / lang
    if not (path / "language.toml").is_file():
        known = ", ".join(built_in_languages())
        raise InputError(
            f"No language data for {folder or lang!r}. Built in: {known}. For another language, "
            "set the component's `language_data` to a folder that holds a language.toml."
        )
    return path


def language_section(name: str, lang: str, folder: str | None = None) -> dict[str, Any]:
    """One table of language.toml, with the keys above the first table, which hold for all."""
    path = language_folder(lang, folder) / "language.toml"
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}.") from None
    shared = {key: value for key, value in data.items() if not isinstance(value, dict)}
    return {**shared, **data.get(name, {})}


def language_words(lang: str, folder: str | None = None) -> list[str]:
    """words.txt, commonest first. Without one, nothing is corrected or split."""
    path = language_folder(lang, folder) / "words.txt"
    return path.read_text(encoding="utf-8-sig").split() if path.exists() else []


def settings(data: dict[str, Any], general: dict[str, Any], **given: Any) -> dict[str, Any]:
    """Each setting as `given`; if that is None, the language's default, or else the general one."""
    chosen = {name: value for name, value in given.items() if value is not None}
    return {**general, **data.get("defaults", {}), **chosen}
