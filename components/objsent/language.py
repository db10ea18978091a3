"""Language data: one folder under `lang/` for each language."""

import tomllib
from pathlib import Path
from typing import Any

from objsent.errors import InputError

_BUILT_IN = Path(__file__).parent / "lang"


def language_folder(lang: str, folder: str | None = None) -> Path:
    """The user's `folder` if there is one, or else the built-in one for `lang`."""
    path = Path(folder) if folder else _BUILT_IN / lang
    if not (path / "language.toml").is_file():
        known = ", ".join(sorted(child.name for child in _BUILT_IN.iterdir()))
        raise InputError(
            f"No language data for {folder or lang!r}. Built in: {known}. For another language, "
            "set the component's `language_data` to a folder that holds a language.toml."
        )
    return path


def language_section(name: str, lang: str, folder: str | None = None) -> dict[str, Any]:
    with (language_folder(lang, folder) / "language.toml").open("rb") as file:
        section: dict[str, Any] = tomllib.load(file)[name]
    return section
