"""Whether a smaller specimen fails in the same way, and as plainly."""

import math
import re

from chef.numerics.comparison import OtherValues
from chef.processes import programs
from chef.testing.results import Failure, WrongTensor, lasting_words

# An error this large is as plain as any: in steps, and as a multiple of what a float may be off by.
_GROSS_STEPS, _GROSS_MULTIPLE = 16, 1e5
_LEAST_ALLOWED = 1e-7
# Names and shapes, and the lines that a runtime logs once in a process.
_PASSING = re.compile(r'"[^"\n]*"|\[[-\d, ]*\]|-(?=\d)|\n\| (INFO|WARNING)\b.*')
# Other lines before a signal are a log, a stack, or the C library's guess at how its heap was damaged.
_TELLS_OF_A_CRASH = re.compile(r"(?i)assert|check failed|fatal|panic|unreachable|what\(\)")


class Likeness:
    """Holds failures against the first one. For an optimizer, `blames_ops` is false: any op may give the output."""

    def __init__(self, first: Failure, blames_ops: bool, is_of_one_operator: bool) -> None:
        self._first = self._latest = first
        self._blames_ops = blames_ops
        self._culprit = self._blamed(first, is_of_one_operator)

    def matches(self, failure: Failure, is_of_one_operator: bool) -> bool:
        first = self._first
        if failure.kind != first.kind or bool(failure.outputs) != bool(first.outputs):
            return False
        if not first.outputs:
            return first.kind == "timeout" or (_signal(failure), words_of(failure)) == (_signal(first), words_of(first))
        if _plainness(failure) < _plainness(first) / 2:
            return False
        culprit = self._blamed(failure, is_of_one_operator)
        if self._culprit:
            return culprit == self._culprit
        if self._latest.only_together and not failure.only_together:
            # It turns out to be one op's only if that op gives the very values that were wrong.
            return any(_is_same_error(new, old) for new in _wrong(failure) for old in _wrong(self._latest))
        return True

    def follow(self, failure: Failure, is_of_one_operator: bool) -> None:
        """Call with each failure that is accepted."""
        self._latest = failure
        self._culprit = self._culprit or self._blamed(failure, is_of_one_operator)

    def _blamed(self, failure: Failure, is_of_one_operator: bool) -> str | None:
        is_known = (is_of_one_operator or failure.first) and not failure.only_together
        return failure.operator.type if self._blames_ops and is_known and failure.operator else None


def words_of(failure: Failure) -> str:
    """What the backend has said of it, less what varies from case to case. Of a signal, only a failed check."""
    heading, *log = failure.reason.split("\n")
    if failure.kind == "timeout" or heading.startswith(programs.CRASHED):
        heading, log = "", [*filter(_TELLS_OF_A_CRASH.search, log)][-1:]
    return " ".join(lasting_words(_PASSING.sub("", "\n".join([heading, *log]))).replace(",", "").split())


def _signal(failure: Failure) -> str:
    heading = failure.reason.partition("\n")[0]
    return heading if heading.startswith(programs.CRASHED) else ""


def _wrong(failure: Failure) -> list[WrongTensor]:
    return [*filter(None, (failure.in_itself, failure.first)), *failure.outputs]


def _is_same_error(new: WrongTensor, old: WrongTensor) -> bool:
    first, second = new.difference, old.difference
    if isinstance(first, OtherValues) and isinstance(second, OtherValues):
        return (first.wrong, str(first.worst)) == (second.wrong, str(second.worst))
    return first == second


def _plainness(failure: Failure) -> float:
    """From 0, for an error at the edge of the tolerance, to 1."""
    return max(map(_plainness_of, [failure.in_itself] if failure.in_itself else failure.outputs))


def _plainness_of(wrong: WrongTensor) -> float:
    difference = wrong.difference
    if not isinstance(difference, OtherValues) or difference.error is None:
        return 1
    if difference.in_steps or wrong.type.is_integer:
        return min(difference.error / _GROSS_STEPS, 1) if difference.in_steps else 1
    return min(math.log1p(difference.error / max(difference.allowed, _LEAST_ALLOWED)) / math.log(_GROSS_MULTIPLE), 1)
