"""Backend: what a runtime must offer to be tested from Python."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from chef.model.types import Array


class Backend(ABC):
    """Subclass it, and name the class in the entry point group `chef.backends`. It is made once, in a worker process.

    Raise `chef.Unsupported` from `__init__` or `run` for a skip. Any other exception is a failure.
    """

    arithmetic = "litert"  # whose answers it should give
    tolerance = 1e-4  # for floats, as a share of the largest expected magnitude
    hybrid_tolerance = 0.0  # the least one for a model that has float activations and quantized weights
    steps = 0  # by which quantized values may differ

    @abstractmethod
    def run(self, model: bytes, samples: list[list[Array]]) -> Sequence[Sequence[Array]]:
        """Load a .tflite, run it on each list of inputs in turn, and give the list of outputs of each run."""


class Traits(NamedTuple):
    """What a backend says of itself, in a form that can leave its process."""

    arithmetic: str = Backend.arithmetic
    tolerance: float = Backend.tolerance
    hybrid_tolerance: float = Backend.hybrid_tolerance
    steps: int = Backend.steps
