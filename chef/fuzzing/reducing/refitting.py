"""Lets the changes of an edit flow downstream: results get their new shapes, and operators are mended to fit."""

import warnings
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from chef.analysis.rules import bind, infer, lowest_version, update_payload
from chef.errors import ChefError, Invalid
from chef.fuzzing.reducing import mends
from chef.fuzzing.reducing.editing import Edit, form_of, set_shape
from chef.fuzzing.reducing.validity import Behaviour, behaviour_of, gist_of_warning
from chef.model import Operator, Quantization, Subgraph, Tensor
from chef.model.types import Shape
from chef.ops.base import Node, NotKnown
from chef.ops.registry import chef_of
from chef.ops.shrinking import Change
from chef.recipe.cook.inference import derived_options

_MOST_SWEEPS = 4  # a mend may resize an operand that an earlier operator reads too


def refit(edit: Edit, arithmetic: str, larger: Behaviour | None) -> None:
    """Raises a ChefError if some operator cannot be made to fit."""
    flow = _Flow(edit)
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for _ in range(_MOST_SWEEPS):
            if not flow.sweep(edit.graph):
                break
        else:
            raise Invalid("the shapes do not settle")
    if unknown := flow.unknown.intersection(edit.graph.tensors):
        if not (run := behaviour_of(edit.specimen(), arithmetic, larger)):
            raise Invalid("only a run can tell the shapes, and it fails")
        for tensor in unknown.intersection(run.values):
            if tensor.is_ranked:
                set_shape(tensor, run.values[tensor].shape)


class _Flow:
    def __init__(self, edit: Edit) -> None:
        self._edit = edit
        self._entered: set[Subgraph] = set()  # against graphs that call themselves
        self.unknown: set[Tensor] = set()  # results whose shapes only a run can tell

    def sweep(self, graph: Subgraph) -> bool:
        """Whether any operator had changed."""
        edit, has_changed = self._edit, False
        self._entered.add(graph)
        for operator in graph.operators:
            is_stale = self._sweep_callees(operator) or edit.forms[operator] != form_of(operator, edit.inputs)
            if not self.unknown.isdisjoint(operator.inputs):
                self.unknown.update(filter(None, operator.outputs))
            elif is_stale:
                self._settle(operator)
                has_changed = True
            edit.forms[operator] = form_of(operator, edit.inputs)
        self._entered.remove(graph)
        return has_changed

    def _sweep_callees(self, operator: Operator) -> bool:
        """Their inputs follow the operands that are passed to them."""
        if not (numbers := operator.subgraph_numbers()):
            return False
        op, before = self._nodes(operator)
        graphs = [graph for graph in map(op.subgraph, numbers) if graph not in self._entered]
        if (first := op.chef.first_argument) is not None:
            for graph in graphs:
                for parameter, now, old in zip(graph.inputs, op.operands[first:], before.operands[first:]):
                    if parameter and now and old and now.shape != old.shape:
                        set_shape(parameter, now.shape)
        return any([self.sweep(graph) for graph in graphs])  # noqa: C419

    def _nodes(self, operator: Operator) -> tuple[Node, Node]:
        """As it is now, and as it was."""
        edit = self._edit
        op, before = bind(operator, edit.model), bind(edit.original[operator], edit.source.model)
        op.known, before.known = edit.inputs, edit.source.inputs
        return op, before

    def _settle(self, operator: Operator) -> None:
        edit, (op, before) = self._edit, self._nodes(operator)
        if not op.chef.has_rules:
            raise Invalid(f"chef does not know what {op.chef.name} would give")
        for change in self._mends(op, before):
            with suppress(ChefError), edit.undone_on_error(operator):
                edit.apply(operator, change)
                self._infer_results(operator)
                if before.operator.version in (None, lowest_version(before.operator, before.model)):
                    operator.version = lowest_version(operator, edit.model)
                if op.chef.variable_access == "write":
                    self._follow_write(op.input(1).shape, before.input(1).shape)
                return
        raise Invalid(f"{op.chef.name} does not fit its operands")

    def _follow_write(self, new: Shape, old: Shape) -> None:
        """What is read from variables of that shape, or else written to them, takes the new one."""
        for operator in self._edit.model.operators() if new != old else ():
            access = chef_of(operator).variable_access
            if access == "read" and (result := operator.outputs[0]) and result.shape == old:
                set_shape(result, new)
            elif access == "write" and (value := operator.inputs[1]) and value.shape == old and value.is_constant:
                self._edit.resize(value, new)

    def _mends(self, op: Node, before: Node) -> Iterator[Change]:
        is_same_op = len(op.operands) == len(before.operands)
        if is_same_op:
            yield from mends.without_axis(op, before, self._edit.dropped_axis)
        yield Change()
        if is_same_op and [t and t.shape for t in op.operands] != [t and t.shape for t in before.operands]:
            with suppress(NotKnown):
                yield from op.chef.refit(op, before)
            yield from mends.following_sizes(op, before, self._edit.source_of)

    def _infer_results(self, operator: Operator) -> None:
        op, before = self._nodes(operator)
        # Broadcasting would be another kernel, and runtimes may read past the shorter of two lists of settings.
        for kind in ("data", "setting") if op.chef.elementwise else ("setting",):
            if len(_shapes(before, kind)) == 1 < len(_shapes(op, kind)):
                raise Invalid("its operands no longer have one shape")
        _follow_scales(op, before)
        _derive_options(op, before)
        op = self._nodes(operator)[0]
        try:
            results = infer(op)
        except NotKnown:
            self.unknown.update(op.outputs)
            return
        if op.warnings and not {*map(gist_of_warning, op.warnings)} <= _warnings(before):
            raise Invalid("its rules warn of it")
        for declared, inferred in zip(op.outputs, results):
            declared.type = inferred.type
            declared.quant = declared.quant if inferred.type.is_integer else None
            if -1 in inferred.shape or op.chef.shapes_may_change:
                self.unknown.add(declared)
            if -1 not in inferred.shape and (declared.is_ranked or inferred.shape):
                set_shape(declared, inferred.shape)


def _shapes(op: Node, kind: str) -> set[Shape]:
    return {tensor.shape for n, tensor in enumerate(op.operands) if tensor and op.chef.role(n).kind == kind}


def _warnings(op: Node) -> set[str]:
    with suppress(ChefError, NotKnown):
        infer(op)
    return {*map(gist_of_warning, op.warnings)}


def _derive_options(op: Node, before: Node) -> None:
    """Those that followed from the operands still do."""
    if op.chef.derived and (op.chef.has_own_payload or op.operator.options is not None):
        old = derived_options(before.operator, before.model, set())
        new = derived_options(op.operator, op.model, set())
        following = {name: value for name, value in new.items() if old.get(name) == before.options.get(name)}
        if op.operator.options is None:
            update_payload(op.operator, following)
        else:
            op.operator.options = op.operator.options | following


def _follow_scales(op: Node, before: Node) -> None:
    """A bias keeps the scale of its sums, and a result the one that its op fixes or passes on."""
    for position, (result, old) in enumerate(zip(op.results, before.results)):
        if result and old and old.quant and result.is_quantized:
            fixed = before.chef.quantization(before, position)
            if fixed and fixed[:2] == old.quant[:2]:
                result.quant = op.chef.quantization(op, position) or result.quant
    pairs = [
        (op.chef.role(n).kind, now, old)
        for n, (now, old) in enumerate(zip(op.operands, before.operands))
        if now and old
    ]
    for bias, old_bias in ((now, old) for kind, now, old in pairs if kind == "bias" and now.is_quantized):
        for weights, old_weights in ((now, old) for kind, now, old in pairs if kind == "weights"):
            products = before.input(op.chef.lead).scale * old_weights.scales
            if products.shape == old_bias.scales.shape and np.allclose(products, old_bias.scales, 1e-5, 0):
                bias.quant = Quantization.of(op.input(op.chef.lead).scale * weights.scales)
                break
