"""A clear message in place of an ImportError."""

from importlib.util import find_spec

from objsent.errors import InputError


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if missing := [name for name in modules if not find_spec(name)]:
        raise InputError(
            f"{purpose} needs {', '.join(missing)}. In the objsent checkout, run: "
            f'pip install ".[{extra}]"'
        )


def require_train_extra() -> None:
    require_extra("train", "Training", "torch", "torchcrf", "transformers", "onnx")
