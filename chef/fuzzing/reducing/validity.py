"""What chef makes of a specimen, and whether a smaller one is still as well defined."""

import re
from dataclasses import dataclass, field
from typing import Any

from chef.errors import ChefError
from chef.fuzzing.specimen import Specimen
from chef.model import Tensor
from chef.model.types import Array
from chef.numerics.comparison import is_no_number
from chef.ops.base import Kernel, Node
from chef.processes.outcomes import recorded_warnings
from chef.runtime.runner import AlteredRuntime

_PARTICULARS = re.compile(r'"[^"]*"|\[[^]]*\]|-?\b\d[\d.,e+-]*')  # names, shapes and numbers
_SPARE_CALLS = 100


@dataclass
class Behaviour:
    """Of a specimen in chef's runtime."""

    values: dict[Tensor, Array] = field(default_factory=dict)  # the first graph's inputs and results, in the first run
    warnings: set[str] = field(default_factory=set)
    is_finite: bool = True
    calls: int = 0  # of kernels

    def is_as_valid_as(self, other: "Behaviour") -> bool:
        return self.warnings <= other.warnings and (self.is_finite or not other.is_finite)


def gist_of_warning(text: str) -> str:
    return _PARTICULARS.sub("", text)


def behaviour_of(specimen: Specimen, arithmetic: str, larger: Behaviour | None = None) -> Behaviour | None:
    """None if chef cannot run it, or if a loop in it runs far longer than those of the `larger` specimen."""
    found = Behaviour()

    def counted(_: Node, kernel: Kernel) -> Kernel:
        def run(*operands: Any) -> Any:
            found.calls += 1
            if larger and found.calls > 2 * larger.calls + _SPARE_CALLS:
                raise ChefError("a loop may no longer end")
            return kernel(*operands)

        return run

    def observe(tensor: Tensor, values: Array) -> None:
        found.values.setdefault(tensor, values)
        found.is_finite &= not is_no_number(values)

    with recorded_warnings() as caught:
        try:
            runtime = AlteredRuntime(specimen.model, counted, arithmetic=arithmetic, seed=specimen.seed)
            for number, given in enumerate(specimen.runs()):
                is_complete = len(given) == len(specimen.model.subgraphs[0].inputs)
                runtime.run_observed(given if is_complete else runtime.draw_inputs(sample=number) | given, observe)
        except ChefError:
            return None
    found.warnings = {gist_of_warning(warning.text) for warning in caught}
    return found
