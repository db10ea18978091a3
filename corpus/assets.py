"""The public files that the project reads, each pinned to a commit and a checksum."""

import json
import os
from pathlib import Path

import pooch

_LIST = Path(__file__).parent / "assets.json"


def assets_folder() -> Path:
    return Path(os.environ.get("OBJSENT_ASSETS") or "assets")


def fetch_assets(folder: Path, asset_list: Path = _LIST, lang: str = "en") -> dict[str, str]:
    """Download what `folder` lacks and check every file. Returns each file's checksum."""
    checksums = {}
    for source in json.loads(asset_list.read_bytes()).values():
        for file in (file for file in source["files"] if file["path"].startswith(f"{lang}/")):
            path = folder / file["path"]
            if not path.exists():
                try:
                    pooch.retrieve(file["url"], file["sha256"], path.name, path.parent)
                except (OSError, ValueError) as error:
                    raise SystemExit(f"Could not fetch {file['url']}: {error}") from None
            elif pooch.file_hash(str(path)) != file["sha256"]:
                raise SystemExit(f"{path} has the wrong checksum. Remove it to fetch it again.")
            checksums[file["path"]] = file["sha256"]
    return checksums
