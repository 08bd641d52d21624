"""What each case is to be about. Every op and each of its precisions comes up early, and then by its frequency."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from random import Random
from typing import NamedTuple, TypeVar

from chef.errors import ChefError
from chef.fuzzing.generating.forms import Form, Menu

_T = TypeVar("_T")

_SHARES = {"float32": 3, "int8": 4, "uint8": 1.5, "int16": 1.5, "int8-weights": 1.5, "int32": 1, "float16": 0.6}
_OTHER_SHARE = 0.35
_SWEPT_EVERY = 5  # of the cases of one form
_EXPLORING_SHARE = 0.06
_MOST_OPERATORS = 1000


class Plan(NamedTuple):
    number: int
    op: str  # of a case of one op; a graph has only its precision
    precision: str
    operators: int
    sweep: int | None = None  # which of the form's small instances it is
    explores: bool = False  # it may have what the search has learnt to avoid


def operator_counts(stated: int | range | tuple[int, int] | str) -> range:
    """From a number, a range, both ends, or the text N or A-B."""
    if isinstance(stated, str):
        low, _, high = stated.partition("-")
        if not all(end.strip().isdecimal() and len(end) < 10 for end in stated.split("-", 1)):
            raise ChefError(f'the number of operators cannot be "{stated}"; give one such as 10, or two such as 1-12')
        stated = int(low), int(high or low)
    ends = (stated, stated) if isinstance(stated, int) else stated
    counts = ends if isinstance(ends, range) else range(ends[0], ends[1] + 1)
    if not counts or not 1 <= counts[0] <= counts[-1] <= _MOST_OPERATORS:
        raise ChefError(f"a case has from 1 to {_MOST_OPERATORS:,} operators, and a range has its lower end first")
    return counts


def plans(menu: Menu, seed: int, operators: range, favours_floats: bool = False) -> Iterator[Plan]:
    """Without end. Where the range starts at 1, two cases in three have one op: those are cheap, and pin a fault."""
    rng, by_op = Random(f"{seed} plans"), defaultdict[str, dict[Form, float]](dict)
    by_precision = Counter[str]()
    for form in menu.forms:
        by_op[form.name[0]][form] = _SHARES.get(form.precision, _OTHER_SHARE)
        by_precision[form.precision] += 1
    ops = _in_turn({op: next(iter(forms)).chef.frequency for op, forms in by_op.items()}, rng)
    forms_of = {op: _in_turn(forms, rng) for op, forms in by_op.items()}
    # A graph needs a choice of ops.
    shares = {name: _SHARES.get(name, _OTHER_SHARE) ** 2 * offered**0.5 for name, offered in by_precision.items()}
    if favours_floats and "float32" in shares:
        shares["float32"] *= 3
    precisions = _in_turn(shares, rng)
    larger, seen = operators[1:] if operators[0] == 1 else operators, Counter[Form]()
    for number in count():
        explores = rng.random() < _EXPLORING_SHARE
        if larger and (operators[0] > 1 or rng.random() < 1 / 3):
            yield Plan(number, "", next(precisions), larger[int(rng.random() * len(larger))], None, explores)
            continue
        seen[form := next(forms_of[next(ops)])] += 1
        turn, place = divmod(seen[form], _SWEPT_EVERY)
        yield Plan(number, *form.name, 1, None if place else turn - 1, explores)


def _in_turn(shares: Mapping[_T, float], rng: Random) -> Iterator[_T]:
    """Each at even distances, by its share. None has to wait long for its first turn."""
    items = list(shares)
    due = [(rng.random() / max(shares[item], 1), place) for place, item in enumerate(items)]
    heapq.heapify(due)
    while True:
        time, place = due[0]
        heapq.heapreplace(due, (time + 1 / shares[items[place]], place))
        yield items[place]
