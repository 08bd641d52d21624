"""A stand-in for each constant, from what the ops that read it take: their roles, domains, fan-in and scales."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from chef.analysis.rules import bind
from chef.analysis.uses import readers
from chef.errors import ChefError
from chef.model import Model, Operator, Tensor
from chef.model.types import STRING, Array
from chef.numerics.draws import Draws
from chef.ops.base import NotKnown
from chef.ops.registry import chef_of
from chef.ops.roles import Domain, Role
from chef.recipe.recover.random_weights.settings import Settings, is_table, passed_between_graphs
from chef.recipe.recover.random_weights.stand_ins import Span, StandIns, real_range
from chef.runtime.inputs.domains import Domains
from chef.runtime.inputs.seeded_values import draw

_NEAR_ONE = Span(0.5, 1.5)  # fit for a factor, a divisor, a variance or an offset
_SMALL_INTEGERS = Span(1, 9)
_MOST_LISTED = 1 << 24  # values
_DEVIATIONS_IN_RANGE = 6


class Use(NamedTuple):
    """Where a constant is first computed with, and the operators that only pass it on to there."""

    operator: Operator
    position: int
    path: tuple[Operator, ...]

    @property
    def role(self) -> Role:
        return chef_of(self.operator).role(self.position)


def wanted_deviation(tensor: Tensor | None) -> float:
    """Of the real values of a tensor that fills its range."""
    held = real_range(tensor) if tensor else None
    return (held.high - held.low) / _DEVIATIONS_IN_RANGE if held else 1.0


def _within(span: Span, domain: Domain) -> Span:
    low, high = span
    if domain.low is not None and low < domain.low:
        low, high = domain.low, max(high, domain.low + (high - low) / 2)
    if domain.high is not None and high > domain.high:
        low, high = min(low, domain.high if domain.low is None else domain.low), domain.high
    if domain.nonzero and low <= 0 <= high:
        low, high = (high / 4, high) if high > 0 else (low, low / 4)
    return Span(low, max(low, high))


class Guesses:
    def __init__(self, model: Model, stand_ins: StandIns) -> None:
        self._model, self._stand_ins = model, stand_ins
        finder = Domains(model)  # now, while the constants have no values and so get domains
        self.domains = {tensor: domain for graph in model.subgraphs for tensor, domain in finder.of(graph).items()}
        self._addressing = Settings(model).addressing
        self.readers = readers(model.operators())
        self._passed = dict(pair for operator in model.operators() for pair in passed_between_graphs(model, operator))
        self.uses = {tensor: use for tensor in stand_ins.fillers if (use := self._use(tensor))}
        # Weights come after the scales of their blocks, which they set, and before biases, whose scales follow theirs.
        order = {"weights": 2, "bias": 3}
        for tensor in sorted(
            stand_ins.fillers, key=lambda t: order.get(self.uses[t].role.kind, 1) if t in self.uses else 0
        ):
            self._guess(tensor, self.uses.get(tensor))

    def _use(self, tensor: Tensor) -> Use | None:
        path: list[Operator] = []
        seen = set()
        while tensor not in seen and self.readers[tensor]:
            seen.add(tensor)
            operator, position = self.readers[tensor][0]
            chef = chef_of(operator)
            others = [t for n, t in enumerate(operator.inputs) if t and n != position]
            passes_on = (chef.moves_data or chef.converts) and chef.role(position).kind == "data"
            if chef.first_argument is not None and position >= chef.first_argument and tensor in self._passed:
                tensor, path = self._passed[tensor], []
            elif passes_on and all(t.is_constant for t in others) and (result := next(iter(operator.outputs), None)):
                tensor = result
                path.append(operator)
            else:
                return Use(operator, position, tuple(path))
        return None

    def _guess(self, tensor: Tensor, use: Use | None) -> None:
        domain = self.domains.get(tensor, Domain())
        if 0 < tensor.size <= _MOST_LISTED and (values := _listed(tensor, use, domain)) is not None:
            self._stand_ins.list_values(tensor, values)
            return
        span = _NEAR_ONE
        if tensor.type.is_integer and not tensor.is_quantized:
            span = _SMALL_INTEGERS
            if tensor in self._addressing:  # any position that is valid, and an offset that leaves one valid
                span = Span(0, 0) if domain.low is None or domain.high is None else Span(domain.low, domain.high)
        elif use and (use.role.kind in ("weights", "bias") or self._sums_products(use.operator)):
            with suppress(NotKnown, ChefError):
                span = self._learned(tensor, use)
        elif held := real_range(tensor):
            span = held
        elif use and chef_of(use.operator).moves_data and tensor.size > 1:
            span = Span.around(0, 1)
        self.draw_from(tensor, span)

    def _sums_products(self, operator: Operator) -> bool:
        """Then a constant operand is as good as weights, whatever its role."""
        with suppress(NotKnown, ChefError):
            return chef_of(operator).multiply_adds(bind(operator, self._model)) > 0
        return False

    def draw_from(self, tensor: Tensor, span: Span) -> None:
        """As far as the tensor's domain allows."""
        use = self.uses.get(tensor)
        results = use.operator.outputs if use and use.role.kind == "weights" else []
        if (held := real_range(tensor)) and any(result and result.type.is_float for result in results):
            # A float result has room, and weights of a few steps would leave most of an integer kernel untried.
            span = span.times(max((held.high - held.low) / 4 / ((span.high - span.low) or math.inf), 1))
        self._stand_ins.draw_from(tensor, _within(span, self.domains.get(tensor, Domain())))

    def _learned(self, tensor: Tensor, use: Use) -> Span:
        """Such that the op's result is about as wide as its type and scale allow."""
        chef, role = chef_of(use.operator), use.role
        op = bind(use.operator, self._model)
        operand, x = op.input(use.position), op.input(chef.positions.get("input", 0))
        has_state = any(other.kind == "state" for other in chef.roles)
        wanted = 1.0 if has_state else wanted_deviation(op.output())
        if role.kind == "bias":
            if weights := [t for n, t in enumerate(op.operands) if t and chef.role(n).kind == "weights"]:
                self._stand_ins.tie(tensor, x.scale, weights[0])
            return Span.around(0, wanted / 8)
        if operand.rank < 2 or chef.elementwise:  # a factor for each channel
            return Span(0.25, 1)
        if role.channel_axis is not None:
            fan_in = math.prod(size for axis, size in enumerate(operand.shape) if axis != role.channel_axis)
        elif has_state:
            fan_in = operand.shape[-1]
        elif products := chef.multiply_adds(op):
            fan_in = products // (op.output().size or 1)
        else:  # a table
            return Span.around(0, wanted)
        fan_in = max(fan_in, 1)
        reads_input = not has_state or (x.shape[-1:] == (fan_in,) and "recurrent" not in role.name)
        return Span.around(0, wanted / (math.sqrt(fan_in) * (wanted_deviation(x) if reads_input else 1)))


def _listed(tensor: Tensor, use: Use | None, domain: Domain) -> Array | None:
    """Values that no random filler gives: unique, sorted, or the only ones that fit."""
    if tensor.type == STRING:
        # The words of seeded inputs come first, so that a search finds some.
        words = np.unique(draw(Tensor(type=STRING, shape=(64,)), Domain(), Draws(0, "words"))).tolist()
        return np.array([*words, *(b"word%d" % n for n in range(len(words), tensor.size))][: tensor.size], object)
    if not (use and is_table(use.role) and tensor.type.is_integer):
        return None
    if domain.exactly is not None and domain.exactly.size == tensor.size:
        return domain.exactly
    if domain.gapless:  # the last one decides the size of the result
        result = next(iter(use.operator.outputs), None)
        segments = result.shape[0] if result and result.rank else tensor.size
        return np.arange(tensor.size) * min(max(segments, 1), tensor.size) // tensor.size
    return 2 * np.arange(tensor.size) + 1 if use.role.name == "keys" else None
