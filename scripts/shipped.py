"""Where the checkout keeps each language's shipped pipelines."""

from pathlib import Path

_ROOT = Path(__file__).parent.parent


def shipped_folder(lang: str, variant: str = "default") -> Path:
    parent = _ROOT / "components" if lang == "en" else _ROOT / "pipelines" / lang
    return parent / f"objsent_{lang}" / variant
