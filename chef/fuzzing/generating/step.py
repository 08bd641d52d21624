"""Turns one Instance into an operator of the assembly: with types, scales and values that suit the op."""

import math
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from chef.analysis.rules import Rules, bind, check_counts, evaluate, update_payload, with_values
from chef.fuzzing.generating import operands, vetting
from chef.fuzzing.generating.assembly import Assembly
from chef.fuzzing.generating.forms import Form
from chef.fuzzing.generating.operands import Slot, Span
from chef.model import Operator, Quantization, Tensor
from chef.model.types import BOOL, FLOAT32, INT32, Array
from chef.numerics import affine
from chef.numerics.draws import Draws
from chef.ops import registry
from chef.ops.base import Node, NotKnown, OpChef
from chef.ops.drawing import Instance, NoFit, Operand, given
from chef.ops.encodings import Encoding
from chef.ops.roles import Domain, Role
from chef.passes.precision.groups import Groups
from chef.passes.precision.parameters import product
from chef.recipe.contents.operations import recipe_defaults
from chef.recipe.cook.inference import derived_options

_RESULT = Role("result")
_ORDER = {"data": 0, "setting": 1, "weights": 2, "state": 3, "bias": 4}  # the scale of a bias follows from others
_RUNS_FOR_STATE = 3


class Step:
    """`anchor` is a tensor that the operator must read. Raises NoFit, or the ChefError of a rule."""

    def __init__(self, assembly: Assembly, form: Form, instance: Instance, anchor: Tensor | None = None) -> None:
        self.assembly, self.form, self.chef, self.instance, self.anchor = assembly, form, form.chef, instance, anchor
        self._is_hybrid = form.precision == "int8-weights"
        self._quants: dict[Hashable, Quantization] = {}  # by the root of a group that shares one
        self._groups = Groups({})
        self._late: dict[Tensor, Array] = {}  # by draft, the real values of operands whose scales follow from a run
        self._beside: float | None = None
        known: dict[int, Slot] = {}
        self.inputs = [
            None if item is None else self._slot(item, self.chef.role(position), known)
            for position, item in enumerate(instance.operands)
        ]
        stated = [Operand()] * instance.results if isinstance(instance.results, int) else instance.results
        self.outputs = [self._slot(item, _RESULT, {}) for item in stated]
        self.inner = [
            self._slot(Operand((0,)), Role(name), {}) for name in self.chef.intermediates if form.is_quantized
        ]
        self.slots = {slot.draft: slot for slot in (*self.inputs, *self.outputs, *self.inner) if slot}

    def take(self) -> list[Tensor]:
        draft = self._study()
        waiting = [slot for slot in self.slots.values() if slot.role is not _RESULT and slot not in self.inner]
        for slot in waiting:
            if slot.tensor:
                self._note(slot, slot.tensor)
        self._place_anchor(waiting)
        for slot in sorted(waiting, key=lambda slot: _ORDER[slot.role.kind]):
            if not slot.tensor:
                self._settle_operand(slot)
        ranges = self._ranges(draft) if self._late or self.inner else None
        for slot in (
            *self.inner,
            *sorted(map(self.slots.__getitem__, self._late), key=lambda s: s.role.kind == "bias"),
        ):
            self._settle_late(slot, ranges or {})
        operator = self._operator([slot.tensor if slot else None for slot in self.inputs], self._results(), "tensor")
        self._settle_results(operator, draft, ranges)
        return self._run(operator)

    def data(self) -> Tensor:
        """Settles the only operand, and adds no operator."""
        (slot,) = filter(None, self.inputs)
        slot.takes_any_integer = False
        if self.anchor and operands.fitting(self.assembly, slot, [self.anchor], slot.wanted.quant):
            return self.anchor
        self._settle_operand(slot)
        assert slot.tensor
        return slot.tensor

    def _slot(self, item: Any, role: Role, known: dict[int, Slot]) -> Slot:
        if id(item) in known and isinstance(item, Operand | Tensor):
            return known[id(item)]
        if isinstance(item, Tensor):
            draft = item.like(type=FLOAT32, quant=None, buffer=None) if item.is_quantized else item
            slot = Slot(Operand(item.shape), role, item.type, item.is_quantized, draft, item)
        else:
            wanted, form = item if isinstance(item, Operand) else given(item), self.form
            kind = wanted.type or ((role.type or INT32) if role.kind == "setting" else form.type)
            is_learned = role.kind in ("weights", "bias", "state") and (form.is_quantized or form.type.is_float)
            is_real = wanted.quant is not None or (
                is_learned if wanted.type else form.is_quantized and role.kind != "setting"
            )
            is_scaled = kind.is_integer and (is_real if wanted.scaled is None else wanted.scaled)
            draft = Tensor(role.name, FLOAT32 if is_scaled else kind, tuple(map(int, wanted.shape)))
            slot = Slot(wanted, role, kind, is_scaled, draft, domain=wanted.domain or Domain())
            slot.encoding = Encoding(symmetric=bool(wanted.symmetric))
            slot.takes_any_integer = self.chef.moves_data or self.chef.result_type == BOOL
            if role.kind == "setting" and wanted.values is not None and not is_scaled:
                slot.draft = slot.tensor = operands.new_tensor(
                    self.assembly, slot, None, (0, 0), self._is_constant(slot)
                )
        known[id(item)] = slot
        return slot

    def _operator(self, inputs: list[Tensor | None], outputs: Sequence[Tensor], inner: str) -> Operator:
        chef, options = self.chef, dict(self.instance.options)
        operator = Operator(
            chef.code, inputs, list(outputs), intermediates=tuple(getattr(s, inner) for s in self.inner)
        )
        if chef.code == "CUSTOM":
            operator.custom_code = chef.name
            if options or chef.has_own_payload:
                operator.custom_options = chef.encode_payload(options)
        elif chef.table and (options or not chef.omits_empty_table):
            operator.options_table = chef.table
            operator.options = recipe_defaults(chef.table) | chef.defaults | options
        return operator

    def _study(self) -> Node:
        """Asks the op, in its float32 form, how its tensors are stored and which values are valid."""
        chef, drafts = self.chef, [slot.draft for slot in self.outputs]
        operator = self._operator([slot.draft if slot else None for slot in self.inputs], drafts, "draft")
        op = bind(operator, self.assembly.model)
        check_counts(op)
        if self._has_float_form and (self._is_hybrid or any(slot.is_scaled for slot in self.slots.values())):
            op.untyped = [slot.draft for slot in self.outputs if not slot.wanted.type]
            self._derive(operator, op.untyped)
            op = bind(operator, self.assembly.model).seeing(op.operands, {})
            op.untyped = [slot.draft for slot in self.outputs if not slot.wanted.type]
            for slot, kind in zip(self.outputs, Rules(op).types()):
                slot.draft.type, slot.is_scaled = kind, slot.is_scaled and kind == FLOAT32
            op.untyped = ()
            if self._is_hybrid or self.form.is_quantized:
                for draft, encoding in chef.encodings(op, self.form.type).items():
                    self._encode(self.slots[draft], encoding)
            if self.form.is_quantized:
                self._groups = Groups({op: chef.sharing(op)})
        for position, each in enumerate(self.inputs):
            if each and not each.tensor and not each.wanted.domain and each.wanted.values is None:
                with suppress(NotKnown):
                    each.domain = chef.domain(op, position) or each.domain
        return op

    @property
    def _has_float_form(self) -> bool:
        chef = self.chef
        return not chef.converts and chef.first_argument is None and not chef.variable_access

    def _encode(self, slot: Slot, encoding: Encoding) -> None:
        symmetric = slot.wanted.symmetric
        slot.encoding = encoding if symmetric is None else encoding._replace(symmetric=symmetric)
        if not (slot.tensor or slot.wanted.type):
            slot.type = encoding.type or slot.type
            slot.is_scaled = slot.type.is_integer

    def _derive(self, operator: Operator, untyped: Any) -> None:
        if self.chef.derived:
            derived = derived_options(operator, self.assembly.model, set(untyped))
            unstated = {name: value for name, value in derived.items() if name not in self.instance.options}
            if self.chef.has_own_payload:
                update_payload(operator, unstated)
            elif operator.options is not None:
                operator.options |= unstated

    def _shared(self, slot: Slot) -> Quantization | None:
        quant = (slot.wanted.quant or self._quants.get(self._groups.root(slot.draft))) if slot.is_scaled else None
        # One channel's scale may come with an axis that this tensor lacks.
        is_lost = quant and len(quant.scale) == 1 and quant.quantized_dimension >= slot.draft.rank
        return quant._replace(quantized_dimension=0) if quant and is_lost else quant

    def _note(self, slot: Slot, tensor: Tensor) -> None:
        slot.tensor = tensor
        if tensor.quant and slot.is_scaled:
            self._quants.setdefault(self._groups.root(slot.draft), tensor.quant)
        is_real = tensor.type.is_float or tensor.is_quantized
        if self._beside is None and slot.role.kind == "data" and is_real and len(self.inputs) > 1 and tensor.size:
            self._beside = float(np.abs(operands.real_values(self.assembly, tensor)).max())

    def _place_anchor(self, slots: Sequence[Slot]) -> None:
        if not (anchor := self.anchor):
            return
        open_slots = (slot for slot in slots if not slot.tensor and slot.role.kind == "data")
        fit = [
            slot
            for slot in open_slots
            if not slot.wanted.constant and operands.fitting(self.assembly, slot, [anchor], self._shared(slot))
        ]
        if not fit:
            raise NoFit("no operand can be the tensor that flows in")
        self._note(fit[0] if self.assembly.rng.random() < 0.7 else self.assembly.rng.choice(fit), anchor)

    def _is_constant(self, slot: Slot) -> bool:
        luck, kind = self.assembly.rng.random(), slot.role.kind
        if slot.wanted.constant is not None:
            return slot.wanted.constant
        if kind == "data":
            others = (other for other in self.inputs if other and other is not slot and other.role.kind == "data")
            is_fed = any(not other.tensor or not other.tensor.is_constant for other in others)
            return is_fed and luck < (0.7 if self.assembly.graph.operators else 0.5 if self._beside else 0.15) * 0.8
        may_vary = kind != "setting" and self.form.precision in ("float32", "int8") and not self.chef.side_effects
        return not (may_vary and luck < 0.04)

    def _settle_operand(self, slot: Slot) -> None:
        assembly, rng, wanted, kind = self.assembly, self.assembly.rng, slot.wanted, slot.role.kind
        quant, is_constant = self._shared(slot), self._is_constant(slot)
        is_first = self._beside is None and not assembly.graph.operators
        if kind in ("data", "setting") and not (wanted.constant or is_first or (is_constant and kind == "setting")):
            found = operands.fitting(assembly, slot, assembly.readable, quant)
            used = [other.tensor for other in self.inputs if other]
            if (found := [t for t in found if t not in used or rng.random() < 0.15]) and rng.random() < 0.7:
                return self._note(slot, rng.choice(found))
        is_shareable = is_constant and kind in ("data", "weights") and not self.chef.side_effects
        found = operands.fitting(assembly, slot, assembly.shareable, quant) if is_shareable else []
        if found and rng.random() < 0.6:
            return self._note(slot, rng.choice(found))
        span = operands.span_for(assembly, slot, self._beside)
        if slot.is_scaled and wanted.values is not None and not wanted.quant and np.size(wanted.values):
            span = float(np.min(wanted.values)), float(np.max(wanted.values))
        if slot.is_scaled and not quant:
            if kind == "state" or not self._has_factors(slot):
                return self._put_off(slot, span)
            quant = self._own_quantization(slot, span)
        if self.form.precision == "float16-weights" and kind in ("weights", "bias") and slot.type == FLOAT32:
            stored = operands.new_tensor(assembly, operands.halved(slot), None, span, True)
            return self._note(slot, _unpacked(assembly, stored))
        self._note(slot, tensor := operands.new_tensor(assembly, slot, quant, span, is_constant))
        if not wanted.edit and (is_shareable if tensor.is_constant else kind == "data" and _is_plain(tensor)):
            (assembly.shareable if tensor.is_constant else assembly.readable).append(tensor)
        return None

    def _has_factors(self, slot: Slot) -> bool:
        return all(self.slots[each].tensor for each in slot.encoding.factors if isinstance(each, Tensor))

    def _own_quantization(self, slot: Slot, span: Span, is_result: bool = False) -> Quantization:
        if factors := slot.encoding.factors:
            final = [(self.slots[each].tensor or each) if isinstance(each, Tensor) else each for each in factors]
            return Quantization.of(product(final), 0, max(slot.draft.rank - 1, 0))
        # Kernels have short cuts for equal scales.
        lead = next((s.tensor for s in self.inputs if s and s.role.kind == "data" and s.tensor), None)
        is_like_lead = lead and lead.scale and lead.type == slot.type and slot.role.kind == "data"
        if lead and lead.quant and is_like_lead and slot.encoding == Encoding() and self.assembly.rng.random() < 0.12:
            return lead.quant
        return operands.new_quantization(self.assembly, slot, span, is_result)

    def _put_off(self, slot: Slot, span: Span) -> None:
        draft, wanted = slot.draft, slot.wanted
        drawn = Draws(self.assembly.seed, draft.name).uniform(*span, draft.size) * (slot.role.kind != "state")
        self._late[draft] = np.array(drawn if wanted.values is None else wanted.values, np.float32).reshape(draft.shape)

    def _ranges(self, draft: Node) -> dict[Hashable, Span]:
        """Of the results and the state, by group, from the float32 form."""
        assembly, ranges = self.assembly, dict[Hashable, Span]()

        def observe(tensor: Tensor, values: Array) -> None:
            if values.dtype.kind == "f" and values.size:
                vetting.require_finite([values])
                low, high = ranges.get(root := self._groups.root(tensor), (0, 0))
                ranges[root] = min(low, float(values.min())), max(high, float(values.max()))

        values = [self._real_values(slot) if slot else None for slot in self.inputs]
        if not self._has_float_form:
            for slot in self.outputs:
                observe(slot.draft, np.asarray(values[self.chef.lead], np.float32))
            return ranges
        machine = assembly.machine()
        machine.observer, machine.resources = observe, {}
        op = bind(draft.operator, assembly.model, machine)
        for _ in range(_RUNS_FOR_STATE if self._late else 1):
            for each, result in zip([*self.outputs, *self.inputs], [*evaluate(op, values), *values]):
                if each and result is not None and (each.role is _RESULT or each.role.kind == "state"):
                    observe(each.draft, result)
        return ranges

    def _real_values(self, slot: Slot) -> Array:
        return operands.real_values(self.assembly, slot.tensor) if slot.tensor else self._late[slot.draft].copy()

    def _settle_late(self, slot: Slot, ranges: dict[Hashable, Span]) -> None:
        span = ranges.get(self._groups.root(slot.draft), (-1, 1))
        quant = self._shared(slot) or self._own_quantization(slot, span)
        if slot.draft in self._late:
            slot.wanted = slot.wanted._replace(values=self._late[slot.draft])
            self._note(slot, operands.new_tensor(self.assembly, slot, quant, span, True))
        else:
            self._note(slot, tensor := Tensor(self.assembly.name(slot.role.name), slot.type, (0,), quant=quant))
            self.assembly.graph.tensors.append(tensor)

    def _results(self) -> list[Tensor]:
        return [Tensor(self.assembly.name("y"), slot.type, slot.draft.shape) for slot in self.outputs]

    def _settle_results(self, operator: Operator, draft: Node, ranges: dict[Hashable, Span] | None) -> None:
        results = [*filter(None, operator.outputs)]
        untyped = [t for t, slot in zip(results, self.outputs) if not (slot.wanted.type or slot.encoding.type)]
        self._derive(operator, untyped)
        op = bind(operator, self.assembly.model)
        op.untyped = untyped
        for result, kind in zip(results, Rules(op).types()):
            result.type = kind
        op.untyped = ()
        for position, (result, slot) in enumerate(zip(results, self.outputs)):
            if not result.type.is_integer:
                continue
            slot.type, result.quant = result.type, slot.wanted.quant or self.chef.quantization(op, position)
            is_scaled = slot.is_scaled and (self._has_float_form or slot.wanted.scaled or self.chef.requantizes)
            if not result.quant and is_scaled and not (shared := self._shared(slot)):
                ranges = self._ranges(draft) if ranges is None else ranges
                span = ranges.get(self._groups.root(slot.draft), (-1, 1))
                result.quant = self._quants[self._groups.root(slot.draft)] = self._own_quantization(slot, span, True)
            elif not result.quant and is_scaled:
                result.quant = shared
        self._derive(operator, ())

    def _run(self, operator: Operator) -> list[Tensor]:
        assembly, chef, results = self.assembly, self.chef, [*filter(None, operator.outputs)]
        values = [assembly.values[t] if t else None for t in operator.inputs]
        values = [np.array(x) if t and t.is_variable else x for t, x in zip(operator.inputs, values)]
        rules = Rules(with_values(op := bind(operator, assembly.model, assembly.machine()), values))
        rules.retype_results()
        rules.check()
        shapes = rules.shapes()
        has_fixed_shapes = not rules.op.consulted and not any(-1 in shape for shape in shapes)
        if any(math.prod(shape) > assembly.most_elements for shape in shapes):
            raise NoFit("a result is too large")
        computed = (kernel := rules.kernel(shapes))(*values)
        for warning, code in op.warnings.items():
            if code not in self.instance.tolerated:
                raise NoFit(warning)
            assembly.tolerated.add(warning)
        vetting.require_finite(computed)
        vetting.require_no_tie(assembly, chef, operator, kernel, values, computed)
        if chef.tabulates_libm and self.form.is_quantized:
            vetting.require_no_tie_in_table(lambda: rules.kernel(shapes)(*values), computed)
        for result, shape, array in zip(results, shapes, computed):
            result.shape = array.shape
            if -1 in shape and len(shape) == array.ndim and not chef.shapes_may_change:
                result.shape_signature = shape
            assembly.add_tensor(result, array)
            if result.scales.size > 1:
                affine.parameters(result)  # refuses inherited scales that no longer fit its axes
        if assembly.check:
            assembly.check(operator, self.form.precision)
        assembly.graph.operators.append(operator)
        if not self.instance.is_dull:
            vetting.require_lively(assembly, chef, results)
        if not _is_exact(chef) or not assembly.inexact.isdisjoint(operator.inputs):
            assembly.inexact.update(results)
        assembly.readable += filter(_is_plain, results if has_fixed_shapes else ())
        return results


def _is_plain(tensor: Tensor) -> bool:
    """Any op may read it."""
    return bool(tensor.size and not tensor.type.is_opaque and (tensor.scale or not tensor.is_quantized))


def _is_exact(chef: OpChef) -> bool:
    """Of two operands, an exact op may still be fused with its neighbour, or divide by way of a reciprocal."""
    return chef.moves_data or chef.clamps


def _unpacked(assembly: Assembly, stored: Tensor) -> Tensor:
    """float16 weights, as the converter leaves them."""
    (chef,) = (chef for chef in [registry.find("Dequantize")] if chef)
    result = Tensor(assembly.name(f"{stored.name}_wide"), FLOAT32, stored.shape)
    assembly.add_tensor(result, assembly.values[stored].astype(np.float32))
    assembly.graph.operators.append(Operator(chef.code, [stored], [result], {}, chef.table))
    return result
