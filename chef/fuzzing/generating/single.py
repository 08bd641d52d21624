"""A case of one op."""

from collections.abc import Callable
from random import Random

from chef.fuzzing.generating.assembly import Assembly, LeftOut
from chef.fuzzing.generating.choices import Choices
from chef.fuzzing.generating.forms import Form
from chef.fuzzing.generating.scales import Style
from chef.fuzzing.generating.vetting import Dull
from chef.ops.drawing import NoFit

_TRIES = 30
_DULL_TRIES = 12  # some ops, such as ZerosLike, have nothing livelier
_LEFT_OUT_TRIES, _TRIES_OF_A_STYLE = 4, 3
_TRIES_IN_A_SWEEP = 3


class _Sweep:
    """Reads the op's choices off one number, as its digits, so that counting passes each combination once.

    Each digit is turned by those before it. The late choices then vary from the start, and not only in a long run.
    """

    def __init__(self, number: int) -> None:
        self.rest, self._turn = number, 0

    def below(self, bound: int) -> int:
        self.rest, digit = divmod(self.rest, bound)
        choice = (digit + (self._turn >> 8)) % bound
        self._turn = (self._turn * 40503 + digit * 2654435761) % 4294967291
        return choice


def swept(fresh: Callable[[], Assembly], form: Form, number: int) -> Assembly | None:
    """None if that combination is not valid, or if the sweep has had it."""
    for _ in range(_TRIES_IN_A_SWEEP):
        choices = Choices(assembly := fresh(), form, below=(sweep := _Sweep(number)).below)
        choices.is_sweep, choices.empty_share = True, 0
        try:
            choices.add()
        except Dull:
            continue
        except NoFit:
            return None
        return None if sweep.rest else assembly
    return None


def drawn(fresh: Callable[[], Assembly], form: Form, rng: Random) -> Assembly:
    """Raises NoFit, with the last reason, if no try is valid."""
    dull, left_out, reason = 0, 0, NoFit()
    style: Style | None = None
    for attempt in range(_TRIES):
        assembly = fresh()
        assembly.takes_dull = dull >= _DULL_TRIES
        # Or the bolder scales, which more often take another try, would be rare.
        style = assembly.style = style if style and attempt % _TRIES_OF_A_STYLE else assembly.style
        try:
            results = Choices(assembly, form).add()
        except NoFit as error:
            dull, left_out, reason = dull + isinstance(error, Dull), left_out + isinstance(error, LeftOut), error
            if left_out == _LEFT_OUT_TRIES:
                break
            continue
        # A single value shows little, and the sweeps have those.
        if not results or results[0].size != 1 or results[0].type.is_opaque or dull > 4 or rng.random() < 0.05:
            return assembly
        dull += 1
    raise reason
