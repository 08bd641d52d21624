"""Tells the entries of a `test` block that give stored values from those that give real numbers."""

import math
from collections.abc import Mapping

import numpy as np

from chef.errors import quoted
from chef.model import Tensor
from chef.model.types import Array
from chef.passes.precision.stored import held, is_beyond
from chef.recipe.contents.operands import TYPES, is_raw
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.fillers import Fillers
from chef.recipe.syntax import literals
from chef.schemas import messages

_ADVICE = "For stored values, state the type {}; for real ones, float32."


def stored_entries(
    draft: Draft, fillers: Fillers, forms: Mapping[Tensor, Tensor], has_stored_values: bool
) -> dict[FieldPath, Tensor]:
    """Their paths, each with the form that its tensor was stored in.

    Whole numbers without a type can be either. They are read alike in the whole block, and are real numbers unless the
    rest of the recipe `has_stored_values` and some of them make sense only as such.
    """
    found: dict[FieldPath, Tensor] = {}
    unsure: dict[FieldPath, tuple[Tensor, Array]] = {}
    has_reals = False
    path: FieldPath
    for side in ("inputs", "outputs"):
        for index, operand in enumerate(getattr(draft.findings.recipe.message.test, side)):
            path, tensor = ("test", side, index), draft.tensors.get(operand.name)
            if not (tensor and (form := forms.get(tensor))):
                continue
            if (is_stored := _has_stored_type(fillers, path, operand, form)) is not None:
                found |= {path: form} if is_stored else {}
            elif (values := _whole_numbers(fillers, path, operand, form)) is not None:
                unsure[path] = form, values
            else:
                has_reals |= form.is_quantized
    beyond = [path for path, (form, values) in unsure.items() if is_beyond(values, form)]
    if has_stored_values and beyond and has_reals:
        form = unsure[beyond[0]][0]
        low, high = held(form)
        text = f"test: {quoted(form.name)} holds {low:.3g} to {high:.3g}, so these look like stored values"
        raise draft.findings.error(beyond[0], f"{text}, and others here do not\n{_ADVICE.format(form.type)}")
    if has_stored_values and (beyond or found) and not has_reals:
        return found | {path: form for path, (form, _) in unsure.items()}
    for path, (form, values) in unsure.items():
        differs = ((values - form.zero_point) * form.scale != values).any()
        if differs and not has_reals and (has_stored_values or path in beyond):
            draft.findings.warn(path, f"test: these are read as real numbers\n{_ADVICE.format(form.type)}", "precision")
    return found


def _has_stored_type(fillers: Fillers, path: FieldPath, operand: "messages.Operand", form: Tensor) -> bool | None:
    """None for values that have no type of their own."""
    if operand.HasField("type"):
        return TYPES[operand.type] == form.type
    if is_raw(operand.filler):
        size = math.prod(operand.shape.dim) if operand.HasField("shape") else form.size
        return len(fillers.raw((*path, "filler"), operand.filler) or b"") == form.type.byte_size(size)
    array = fillers.array((*path, "filler"), operand.filler)
    return True if array is not None and form.is_quantized and array.dtype == form.type.dtype else None


def _whole_numbers(fillers: Fillers, path: FieldPath, operand: "messages.Operand", form: Tensor) -> Array | None:
    """The values or the arguments of a filler, if they are written as integers and the stored type holds them."""
    values, texts = fillers.array((*path, "filler"), operand.filler), operand.filler.arg
    if values is None and texts and all(map(literals.is_integer, texts)):
        values = np.array([literals.real(text) for text in texts])
    elif values is None or values.dtype.kind not in "iu":
        return None
    if not (form.is_quantized and values.size):
        return None
    first, last = form.type.range
    return values.astype(np.float64) if first <= values.min() <= values.max() <= last else None
