"""Standard: what a backend's values are held to."""

import math
from typing import NamedTuple

from chef.analysis.exactness import is_exact
from chef.analysis.rules import bind
from chef.model import Model, Operator
from chef.numerics.comparison import BY_ARITHMETIC, Tolerance
from chef.ops.registry import chef_of
from chef.testing.backends.base import HYBRID_SHARE, Traits
from chef.testing.fixtures.bounds import float_bounds
from chef.testing.fixtures.data import FixtureData, graph_of
from chef.testing.settings import Settings

_STEP_OF_STATE = 1 / 127  # of its largest value, in 8 bits


class Standard(NamedTuple):
    tolerance: Tolerance = BY_ARITHMETIC
    hybrid_share: float = 0
    claims_arithmetic: bool = False  # and so its quirks
    state_share: float = 0
    # What is allowed beyond that for a model in which the `arithmetic` is not exact, unless the user has said.
    arithmetic: str = "litert"
    inexact_steps: int = 0
    inexact_hybrid_share: float = 0

    @staticmethod
    def of(traits: Traits, recipes_share: float | None, settings: Settings) -> "Standard":
        own = BY_ARITHMETIC.overridden(traits.tolerance, traits.steps)
        tolerance = own._replace(share=max(own.share, recipes_share or 0)).overridden(
            settings.tolerance, settings.steps
        )
        is_open = settings.tolerance is None
        return Standard(
            tolerance,
            hybrid_share=traits.hybrid_tolerance * is_open,
            claims_arithmetic=traits.claims_arithmetic or settings.arithmetic is not None or settings.tolerance == 0,
            state_share=_STEP_OF_STATE * is_open,
            arithmetic=settings.arithmetic or traits.arithmetic,
            inexact_steps=int(is_open and settings.steps is None),
            inexact_hybrid_share=HYBRID_SHARE * is_open,
        )

    def for_model(self, model: Model) -> "Standard":
        if not (self.inexact_steps or self.inexact_hybrid_share) or is_exact(model, self.arithmetic):
            return self
        tolerance = self.tolerance._replace(steps=max(self.tolerance.steps, self.inexact_steps))
        return self._replace(tolerance=tolerance, hybrid_share=max(self.hybrid_share, self.inexact_hybrid_share))

    def for_outputs(self, model: Model) -> Tolerance:
        own, hybrid = self.for_model(model), [*filter(_is_hybrid, model.operators())]
        feeds_back = any(chef_of(operator).requantizes_state for operator in hybrid)
        share = max(own.tolerance.share, own.hybrid_share * bool(hybrid), own.state_share * feeds_back)
        return own.tolerance._replace(share=share)

    def before_activation(self, layer: FixtureData, tolerance: Tolerance) -> Tolerance:
        """A clamp or a cancellation can leave a hybrid sum far smaller than its errors, which go by its terms."""
        operator, share = graph_of(layer).operators[-1], self.for_model(layer.model).hybrid_share
        if not (share and _is_hybrid(operator) and chef_of(operator).rounds_by == "terms"):
            return tolerance
        op = bind(operator, layer.model)
        terms = max(bounds[op.output()].max(initial=0) for bounds in float_bounds(layer, 1))
        # Terms of either sign add up to about the root of their number, and few sums pass twice that.
        usual_sum = 2 * float(terms) / math.sqrt(max(op.chef.multiply_adds(op) / max(op.output().size, 1), 1))
        return tolerance._replace(floor=max(tolerance.floor, share * usual_sum))

    def for_rounding(self, layer: Model) -> Tolerance:
        """What one operator may be off by, for that to count as rounding: a share of each element's own magnitude."""
        if any(map(_is_hybrid, layer.operators())):
            return self.for_outputs(layer)
        tolerance = self.for_model(layer).tolerance
        return tolerance._replace(share=0, rounding=max(tolerance.share, BY_ARITHMETIC.rounding))


def _is_hybrid(operator: Operator) -> bool:
    operands = [tensor for tensor in operator.inputs if tensor]
    return any(tensor.type.is_float for tensor in operands) and any(tensor.is_quantized for tensor in operands)
