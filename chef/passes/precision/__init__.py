"""Turns a float32 model into another precision. What is particular to an op comes from its OpChef."""

from collections.abc import Callable, Mapping

from chef.model import Model, Tensor
from chef.model.types import FLOAT16, FLOAT32, Array
from chef.ops.encodings import PRECISIONS
from chef.passes.precision import float_ops, floats, integers
from chef.passes.precision.calibration import calibrate
from chef.passes.precision.conversion import Conversion, Remark
from chef.passes.precision.converters import to_quantize
from chef.passes.precision.parameters import Stated
from chef.passes.precision.stored import Stored


def convert(
    model: Model,
    precision: str,
    stated: Mapping[Tensor, Stated],
    stored: Stored,
    given_inputs: Callable[[int], Mapping[Tensor, Array]] | None,
    seed: int,
) -> list[Remark]:
    """In place, but for the options and versions that follow from types. Returns warnings, and raises Refusal.

    `given_inputs` has the real values of some inputs for each sample of the calibration; the seed gives the others.
    """
    work = Conversion(model, precision, stated, stored)
    if precision == "float16-weights":
        floats.halve_weights(work)
    elif precision == "int8-weights":
        integers.quantize_weights(work)
    elif PRECISIONS[precision] == FLOAT16:
        work.require_forms()
        floats.halve_all(work)
    elif PRECISIONS[precision] != FLOAT32:
        if stored.is_finished:
            float_ops.set_apart(work)
        work.require_forms()
        work.add_intermediates()
        integers.quantize_all(work, calibrate(work, given_inputs or (lambda _: {}), seed))
    work.finish()
    if work.kind.is_integer:
        to_quantize(model, stored)
    return work.remarks
