"""What LiteRT's NumericVerify gets wrong."""

from chef.arithmetics.declarations import limit
from chef.arithmetics.view import Op


@limit("Custom/NumericVerify")
def missing_payload(op: Op) -> None:
    """Crashes without a payload."""
    if not len(op.operator.custom_options):
        op.warn("LiteRT crashes on it, since it has no options", "refused")


@limit("Custom/NumericVerify")
def constant_input(op: Op) -> None:
    """Of a constant input, keeps the result of the first run, also if the reference changes."""
    x, reference = op.inputs
    if x.is_constant and not reference.is_constant:
        op.warn(f"LiteRT compares the constant {x} only in the first run", "miscomputed")
