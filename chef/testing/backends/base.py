"""Backend: what a runtime must offer to be tested from Python."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from chef.model.types import Array

# Asks a worker whose fork has ended, and which has answered with its exit status, for another.
NEXT_FORK = b"\0chef: the next fork\0"
# How far a hybrid op may be off, as a share of its largest result, if it quantizes its input in another way.
HYBRID_SHARE = 3e-2


class Backend(ABC):
    """Subclass it, and name the class as `--backend module:Class`. It is made once, in a worker process.

    Raise `chef.Unsupported` from `__init__` or `run` for a skip. Any other exception is a failure.
    """

    arithmetic = "litert"  # whose answers it should give; a subclass that states one is held to its quirks too
    # For floats, as a share of the largest expected magnitude. It counts only where a subclass states it: otherwise
    # each element is held to the bound of its own arithmetic.
    tolerance = 1e-4
    hybrid_tolerance = 0.0  # the least one for a model that has float activations and quantized weights
    steps = 0  # by which quantized values may differ

    @abstractmethod
    def run(self, model: bytes, samples: list[list[Array]]) -> Sequence[Sequence[Array]]:
        """Load a .tflite, run it on each list of inputs in turn, and give the list of outputs of each run."""


class Traits(NamedTuple):
    """What a backend says of itself, in a form that can leave its process."""

    arithmetic: str = Backend.arithmetic
    claims_arithmetic: bool = False
    tolerance: float | None = None
    hybrid_tolerance: float = Backend.hybrid_tolerance
    steps: int = Backend.steps

    @staticmethod
    def of(backend: Any) -> "Traits":
        owners = [backend, *(kind for kind in type(backend).__mro__ if kind is not Backend)]
        stated = {name for owner in owners for name in getattr(owner, "__dict__", ())}
        tolerance = backend.tolerance if "tolerance" in stated else None
        return Traits(backend.arithmetic, "arithmetic" in stated, tolerance, backend.hybrid_tolerance, backend.steps)
