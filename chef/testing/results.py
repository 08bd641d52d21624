"""What came of each check, as records. They pass between processes, and `reports` words them."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from chef.model import Subgraph
from chef.model.types import Shape, TensorType
from chef.numerics.comparison import Difference, OtherForm
from chef.ops.registry import chef_of
from chef.processes.outcomes import WarningRecord

# docs/testing.md defines these.
Status = Literal["passed", "failed", "skipped", "drifted", "undone", "weak"]
FailureKind = Literal["values", "shape", "crash", "timeout", "error", "refusal", "round-trip", "leftovers"]
Change = Literal["", "known", "worse", "fixed", "changed"]  # beside an expect file; "" where that says nothing

_VARYING = re.compile(r"/\S*chef-\w+|0x[0-9a-f]+|(?<![A-Za-z\d])\d+(\.\d+)?")  # temporary folders, addresses, numbers


def lasting_words(message: str) -> str:
    """What the messages of one cause have in common."""
    return _VARYING.sub("", message)


class OperatorId(NamedTuple):
    type: str
    number: int | None = None

    @staticmethod
    def of(graph: Subgraph, number: int) -> "OperatorId":
        """A lone operator has no number, which for a layer would not be the one in its model."""
        return OperatorId(chef_of(graph.operators[number]).name, number if len(graph.operators) > 1 else None)


class WrongTensor(NamedTuple):
    name: str
    type: TensorType
    shape: Shape
    operator: OperatorId | None  # that gives it
    difference: Difference
    sample: int


class Failure(NamedTuple):
    """`operator`, `tensor` and `size` tell of the cause, as far as it is known."""

    kind: FailureKind
    reason: str = ""  # what no other field holds, such as an error's text
    operator: OperatorId | None = None
    tensor: str | None = None
    size: float | None = None  # of the largest error; in steps, if the tensor is quantized
    outputs: Sequence[WrongTensor] = ()
    first: WrongTensor | None = None  # to diverge
    in_itself: WrongTensor | None = None  # the first to be wrong for the inputs that the backend gave its operator
    only_together: bool = False  # no operator is wrong in itself

    def blaming(self, wrong: WrongTensor) -> "Failure":
        cause = self._replace(operator=wrong.operator, tensor=wrong.name)
        if isinstance(wrong.difference, OtherForm):
            return cause._replace(kind="shape", size=None)
        return cause._replace(kind="values", size=wrong.difference.error)


class Verdict(NamedTuple):
    """What a check finds, unless it fails or is skipped."""

    status: Status = "passed"
    failure: Failure | None = None  # what has drifted or is undone
    note: str = ""  # why it is weak, or in what it is better than the reference


class Subject(NamedTuple):
    """What a case is about."""

    op: str  # for a case of several, the stem of its file
    precision: str = ""


class Result(NamedTuple):
    case: str
    check: str  # "chef", "optimize", or a backend's name with ", optimized" or without
    status: Status
    failure: Failure | None  # also of what has drifted or is undone
    note: str  # the reason for a skip, or a verdict's
    warnings: Sequence[WarningRecord]
    commands: dict[str, str]  # that take a failure further, by what they do
    seconds: float
    file: str
    subject: Subject
    suite: str = ""  # the shipped one that has the file
    recipe: str = ""  # of a failure
    change: Change = ""
    cause: str = ""  # the name of the finding that it belongs to, where a search has told

    @property
    def fails_the_run(self) -> bool:
        return self.change == "worse" or (self.status == "failed" and self.change != "known")
