"""Standard: what a backend's values are held to."""

from typing import NamedTuple

from chef.model import Model, Operator
from chef.numerics.comparison import BY_ARITHMETIC, Tolerance
from chef.testing.backends.base import Traits
from chef.testing.settings import Settings


class Standard(NamedTuple):
    tolerance: Tolerance = BY_ARITHMETIC
    hybrid_share: float = 0
    claims_arithmetic: bool = False  # and so its quirks

    @staticmethod
    def of(traits: Traits, recipes_share: float | None, settings: Settings) -> "Standard":
        own = BY_ARITHMETIC.overridden(traits.tolerance, traits.steps)
        tolerance = own._replace(share=max(own.share, recipes_share or 0)).overridden(
            settings.tolerance, settings.steps
        )
        claims = traits.claims_arithmetic or settings.arithmetic is not None or settings.tolerance == 0
        return Standard(tolerance, traits.hybrid_tolerance if settings.tolerance is None else 0, claims)

    def for_outputs(self, model: Model) -> Tolerance:
        is_hybrid = any(map(_is_hybrid, model.operators()))
        return self.tolerance._replace(share=max(self.tolerance.share, self.hybrid_share * is_hybrid))

    def for_rounding(self, layer: Model) -> Tolerance:
        """What one operator may be off by, for that to count as rounding: a share of each element's own magnitude."""
        if any(map(_is_hybrid, layer.operators())):
            return self.for_outputs(layer)
        return self.tolerance._replace(share=0, rounding=max(self.tolerance.share, BY_ARITHMETIC.rounding))


def _is_hybrid(operator: Operator) -> bool:
    operands = [tensor for tensor in operator.inputs if tensor]
    return any(tensor.type.is_float for tensor in operands) and any(tensor.is_quantized for tensor in operands)
