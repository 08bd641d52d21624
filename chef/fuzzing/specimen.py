"""Specimen: a case as the generator makes it and the reducer edits it, without the cost of a recipe."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from chef.model import Model, Tensor
from chef.model.types import Array
from chef.numerics.draws import Draws
from chef.recipe.syntax.literals import narrowed
from chef.runtime.interface import interface
from chef.testing.fixtures.data import Sample, answered, runs_needed
from chef.testing.fixtures.fixture import Fixture

if TYPE_CHECKING:
    from chef.schemas.messages import Optimization


class Uniform(NamedTuple):
    """A recipe's `uniform` filler, of stored values. What it gives depends on the seed and on the tensor's name."""

    low: float
    high: float

    def of_constant(self, tensor: Tensor, seed: int) -> Array:
        return self._values(tensor, Draws(seed, f"operand {tensor.name}"))

    def of_input(self, tensor: Tensor, seed: int, sample: int = 0) -> Array:
        return self._values(tensor, Draws(seed, f"test input {sample} {tensor.name}"))

    def _values(self, tensor: Tensor, draws: Draws) -> Array:
        dtype = tensor.type.dtype
        if dtype.kind == "f":
            return narrowed(draws.uniform(self.low, self.high, tensor.size), tensor.type).reshape(tensor.shape)
        return draws.integers(int(self.low), int(self.high), tensor.size, dtype).reshape(tensor.shape)


@dataclass
class Specimen:
    """`inputs` are those of the first run; one that is left out is seeded.

    `fillers` has the constants and inputs whose values a recipe need not list. Such an input has other values in each
    later run, and any other input has the same.
    """

    model: Model
    inputs: dict[Tensor, Array] = field(default_factory=dict)
    fillers: dict[Tensor, Uniform] = field(default_factory=dict)
    seed: int = 0
    name: str = "case"
    stated_tolerance: float | None = None
    optimization: "Optimization | None" = None  # as in a recipe's `test`: which of chef's own passes it is for
    # In LiteRT's arithmetic, where the generator has them already. A changed copy starts without.
    samples: list[Sample] = field(default_factory=list, init=False)

    def fixture(self, arithmetic: str = "litert") -> Fixture:
        """The one that `chef test` makes of its recipe."""
        empty = Fixture(
            self.name, self.model, seed=self.seed, arithmetic=arithmetic, stated_tolerance=self.stated_tolerance
        )
        if self.samples and arithmetic == "litert":
            empty.samples.extend(self.samples)
            return empty
        return answered(empty, self.runs())

    def runs(self) -> list[dict[str, Array]]:
        """For each run, by name, the inputs that are not seeded."""
        given = {name: tensor for name, tensor in interface(self.model).inputs.items() if tensor in self.inputs}
        numbers = range(runs_needed(self.model))
        return [{name: self._input(tensor, run) for name, tensor in given.items()} for run in numbers]

    def _input(self, tensor: Tensor, run: int) -> Array:
        filler = self.fillers.get(tensor)
        return filler.of_input(tensor, self.seed, run) if run and filler else self.inputs[tensor]
