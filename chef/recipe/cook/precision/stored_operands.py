"""Tells the operands that are stored in some precision already from those that state a wish to `precision`.

The recipe is first built as if it had no `precision`, since a result or a constant in place may get its type and scale
from its op.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from chef.analysis.rules import bind
from chef.errors import ChefError, quoted
from chef.model import Model, Operator, Quantization, Tensor
from chef.model.types import FLOAT32, INT8, UINT8, Array
from chef.ops.base import Node
from chef.ops.encodings import PRECISIONS
from chef.passes.precision.parameters import has_scales, product
from chef.passes.precision.stored import Stored, by_role, is_beyond
from chef.recipe.contents.operands import is_raw
from chef.recipe.contents.source import FieldPath, RecipeError
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.inference import rule_warnings
from chef.recipe.cook.operands import Operands
from chef.recipe.syntax import literals


def is_narrow(tensor: Tensor) -> bool:
    """It has a float type of fewer than 32 bits, or an integer type and a scale."""
    return tensor.is_quantized or (tensor.type.is_float and tensor.type.bits < 32)


class AsWritten(Operands):
    """For the build without `precision`. A constant that is given in real numbers is float32 there."""

    def __init__(self, operands: Operands, drafts: Sequence[Draft], is_recovered: bool) -> None:
        super().__init__(operands.fillers, operands.buffers, operands.defaults)
        self._is_recovered = is_recovered
        self.unsure: list[FieldPath] = []  # whole numbers in place, which only the lack of `precision` makes stored
        operators = (operator for draft in drafts for operator in draft.graph.operators)
        self._biases = {tensor for operator in operators for tensor, kind in by_role(operator) if kind == "bias"}
        self.has_stored_constants = any(
            tensor.is_quantized and tensor not in self._biases and draft.has_data(tensor) and self._fits(draft, tensor)
            for draft in drafts
            for tensor in draft.declared
        )

    def _fits(self, draft: Draft, tensor: Tensor) -> bool:
        """Whether its filler reads as stored values."""
        path, operand = draft.declared[tensor]
        filler = operand.filler
        if not operand.HasField("filler") or is_raw(filler):
            return True
        if (array := self.fillers.array((*path, "filler"), filler)) is not None:
            return array.dtype.kind in "iub" or (array.dtype.kind == "f" and _is_only_stored(array, tensor))
        if filler.tag != "gaussian" and not all(map(literals.is_integer, filler.arg)):
            with suppress(literals.BadLiteral):
                return _is_only_stored(literals.read_values(filler.arg, tensor.type), tensor)
            return False
        if filler.tag in ("gaussian", "uniform") and not (self._is_recovered or tensor in self._biases):
            with suppress(literals.BadLiteral):  # as stored values, these would be next to nothing
                return any(abs(literals.real(text)) > 1 for text in filler.arg)
        return True

    def fill(self, draft: Draft, tensor: Tensor) -> None:
        path, operand = draft.declared[tensor]
        if tensor.is_quantized and draft.has_data(tensor):
            is_inherited = operand.type_from_use and tensor not in self._biases
            if not self._fits(draft, tensor):
                tensor.type, tensor.quant = FLOAT32, None
            elif is_inherited and not self.has_stored_constants:
                tensor.type, tensor.quant = FLOAT32, None
                self.unsure.append(path)
        try:
            super().fill(draft, tensor)
        except RecipeError:
            if not tensor.type.is_integer or (tensor.is_quantized and tensor not in self._biases):
                raise
            tensor.type, tensor.quant = FLOAT32, None
            super().fill(draft, tensor)


class StoredModel:
    """The model that a recipe is without its `precision`, matched with the drafts that are to be built in float32."""

    def __init__(self, written: Sequence[Draft], model: Model, drafts: Sequence[Draft], is_recovered: bool) -> None:
        self.stored, self.is_recovered = Stored(), is_recovered
        self._written = written
        self._twins = {old.tensors[name]: t for old, new in zip(written, drafts) for name, t in new.tensors.items()}
        self._paths = {t: draft.path_of(t, ("precision",)) for draft in written for t in draft.graph.tensors}
        self.ops = {
            new: bind(old, model)
            for old, new in zip(model.operators(), (op for draft in drafts for op in draft.graph.operators))
        }
        self._forms = self._narrow_tensors()
        self.has_constants = any(self._is_constant(tensor) for tensor in self._forms)
        # Else the types of inputs and results are wishes, or the subject of a test of Quantize.
        computes = any(self._meets(op) and op.chef.has_rules and not op.chef.converts for op in self.ops.values())
        is_stored = is_recovered or self.has_constants or computes
        self.is_whole = is_stored and not any(map(self._mixes, self.ops.values()))
        if not self.is_whole:
            self._keep_only_constants()
        self.ops = {operator: op for operator, op in self.ops.items() if self._meets(op)}
        self.stored.forms = {self._twins[t]: form for t, form in self._forms.items() if t in self._twins}
        self.in_form: set[Operator] = set()

    def _is_constant(self, tensor: Tensor) -> bool:
        return bool(tensor.buffer or tensor.external_buffer)

    def _meets(self, op: Node) -> bool:
        return any(tensor in self._forms for tensor in op.operator.tensors())

    def _narrow_tensors(self) -> dict[Tensor, Tensor]:
        """Each with the type and scale that its kernels take it to have."""
        forms = {t: t for draft in self._written for t in draft.graph.tensors if is_narrow(t) and t.type.bits <= 16}
        read: dict[Tensor, Tensor] = {}
        for op in self.ops.values():
            if op.chef.requantizes:
                forms |= {tensor: tensor for tensor in op.operator.tensors() if tensor.is_quantized}
            for tensor, form in _as_read(op):
                if tensor in read and _disagree(read[tensor], form):
                    text = f"two ops read {quoted(tensor.name)} as different real numbers; give each its own"
                    raise self._written[0].findings.error(self._paths.get(tensor, ()), text)
                read[tensor] = form
        settings = {t for op in self.ops.values() for t, kind in by_role(op.operator) if kind == "setting"}
        return {t: form for t, form in (forms | read).items() if not (t in settings and t.is_quantized)}

    def _mixes(self, op: Node) -> bool:
        """A narrow input or result does not fit the op, beside tensors that have no precision yet."""
        if not any(t in self._forms and not self._is_constant(t) for t in op.operator.tensors()):
            return False
        others = [t for t, kind in by_role(op.operator) if kind != "setting" and t not in self._forms]
        if not self.has_constants:
            others += [t for t in op.results if t and t not in self._forms]
        is_open = any(t.type == FLOAT32 or (t.type.is_integer and t.type.bits <= 16) for t in others)
        return is_open and rule_warnings(op.operator, op.model) is None

    def _keep_only_constants(self) -> None:
        """And what Densify makes of them."""
        forms = {tensor: form for tensor, form in self._forms.items() if self._is_constant(tensor)}
        for op in self.ops.values():
            if op.chef.densifies and op.optional(0) in forms:
                forms |= {tensor: tensor for tensor in op.results if tensor and tensor in self._forms}
        self._forms = forms

    def aim_at(self, precision: str) -> None:
        """Find what has this precision already, and the ops that only change how values are stored."""
        verdicts: dict[Tensor, list[bool]] = defaultdict(list)
        for operator, op in self.ops.items():
            if not self._only_converts(op) and self._has(op, precision):
                self.in_form.add(operator)
            if self._only_converts(op) or (op.chef.densifies and operator not in self.in_form):
                self.stored.converters.add(operator)
                continue
            for tensor in operator.tensors():
                verdicts[tensor].append(operator in self.in_form)
        for tensor, form in self.stored.forms.items():
            if verdicts[tensor] and all(verdicts[tensor]) and form.scales.size and form.type.bits >= 8:
                self.stored.kept.add(tensor)

    def _only_converts(self, op: Node) -> bool:
        sides = [*op.operands, *op.results]
        if not op.chef.converts or len(op.operands) != 1 or len(op.results) != 1:
            return False
        if op.chef.requantizes:
            return all(t and (t in self._forms or t.type == FLOAT32) for t in sides)
        return all(t and t.type.is_float and t.type.bits <= 32 for t in sides)

    def _has(self, op: Node, precision: str) -> bool:
        stored = [tensor for tensor in op.operator.tensors() if tensor in self._forms]
        if precision == "int8-weights":
            forms = [self._forms[tensor] for tensor in stored]
            return op.chef.hybrid and all(t.is_constant and t.type == INT8 and not t.zero_points.any() for t in forms)
        data = [t for t, kind in by_role(op.operator) if kind == "data"] + [*filter(None, op.results)]
        lead = next((tensor for tensor in data if tensor in self._forms or tensor.type == FLOAT32), None)
        return bool(lead and lead.is_quantized and lead.type == PRECISIONS[precision])

    def loose_results(self) -> list[Tensor]:
        """Those that have a stored model's integer type, and no scale of their own."""
        ops = (op for operator, op in self.ops.items() if self.is_whole and operator not in self.in_form)
        return [self._twins[t] for op in ops for t in op.results if t and t in self._twins and t not in self._forms]


def _is_only_stored(values: Array, tensor: Tensor) -> bool:
    """For floats, such as 100.0: its type holds them, and its scale would not."""
    first, last = tensor.type.range
    return bool((values == np.rint(values).clip(first, last)).all()) and is_beyond(values, tensor)


def _as_read(op: Node) -> Iterator[tuple[Tensor, Tensor]]:
    """The weights and biases whose real values are not simply what their own type and scale say."""
    is_hybrid = op.chef.hybrid and any(result and result.type.is_float for result in op.results)
    for tensor, kind in by_role(op.operator):
        if kind == "weights" and is_hybrid and tensor.type == UINT8 and tensor.scales.size:
            if not tensor.zero_points.any():  # old converters wrote signed weights as uint8
                yield tensor, tensor.like(type=INT8)
        elif kind == "bias" and tensor.type.is_integer and (form := _bias_as_read(op, tensor)):
            yield tensor, form


def _bias_as_read(op: Node, bias: Tensor) -> Tensor | None:
    """A kernel adds it to sums, and so gives it their scale. None beside weights in real numbers."""
    if not all(tensor.is_quantized for tensor, kind in by_role(op.operator) if kind == "weights"):
        return None
    # A scale that is not finite is refused later, if the tensor turns out to be a stored one.
    with suppress(ChefError), np.errstate(all="ignore"):
        kind = op.input(op.chef.lead).type
        if kind in op.chef.real_types and (encoding := op.chef.encodings(op, kind).get(bias)):
            scales = product(encoding.factors)
            if scales.size in (1, bias.size) and (bias.zero_points.any() or not has_scales(bias, scales)):
                return bias.like(quant=Quantization.of(scales, 0, max(bias.rank - 1, 0)))
    return bias if bias.is_quantized else None


def _disagree(first: Tensor, second: Tensor) -> bool:
    same = first.scales.size == second.scales.size and has_scales(first, second.scales)
    return not same and (not first.buffer or any(bytes(first.buffer.data)))
