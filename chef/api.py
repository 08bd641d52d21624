"""The public functions."""

from chef.files import Bytes, PathLike
from chef.model.graph import Model
from chef.model.reader import read_model
from chef.model.types import Array
from chef.runtime.interface import Inputs
from chef.runtime.runner import Runtime


def load(source: PathLike | Bytes) -> Model:
    """Read a .tflite from a path or from bytes."""
    return read_model(source)


def run(
    model: Model,
    inputs: Inputs | None = None,
    *,
    signature: str | None = None,
    arithmetic: str = "litert",
    seed: int = 0,
) -> dict[str, Array]:
    return Runtime(model, arithmetic=arithmetic, seed=seed).run(inputs, signature=signature)
