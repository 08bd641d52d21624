"""The public functions."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from chef.files import Bytes, PathLike
from chef.model.graph import Model
from chef.model.reader import read_model
from chef.model.types import Array
from chef.runtime.interface import Inputs
from chef.runtime.runner import Runtime

if TYPE_CHECKING:
    from chef.passes.pipeline import Pass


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


def optimize(model: Model, passes: "Iterable[Pass] | None" = None, target: str = "tflite") -> Model:
    """A new model, rewritten by the passes, given as names or NodeTransforms, or by all of chef's own.

    The target "numpy" also fuses what only chef's runtime can run, so its result may not be saved.
    """
    from chef.passes import pipeline

    return pipeline.optimize(model, passes, target)[0]
