"""A clear message in place of an ImportError."""

from importlib.util import find_spec

from objsent.errors import InputError


def require_train_extra() -> None:
    missing = [
        name for name in ("torch", "torchcrf", "transformers", "onnx") if not find_spec(name)
    ]
    if missing:
        raise InputError(
            f"Training needs {', '.join(missing)}. In the objsent checkout, run: "
            'pip install ".[train]"'
        )
