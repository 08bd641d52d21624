"""Works out what a recipe leaves open about each operation and its results, and checks what it declares."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import takewhile
from typing import Any

from chef.analysis.extents import Extent, may_fit, shown
from chef.analysis.rules import Rules, bind, check_counts, update_payload
from chef.analysis.shapes import Shapes
from chef.arithmetics.registry import arithmetic_named
from chef.errors import ChefError, Invalid, OpError, Unsupported, WarningCode, quoted
from chef.model import Model, Operator, Tensor
from chef.model.types import Array
from chef.ops.base import Node, NotKnown
from chef.ops.roles import Role
from chef.recipe.contents.operations import json_options, stated_options, states_own_payload
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook import role_defaults
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.operands import Operands
from chef.recipe.cook.operations import culprit


def derived_options(operator: Operator, model: Model, untyped: set[Tensor]) -> dict[str, object]:
    """From the tensors as they are stored, so that recover can tell what a build will work out."""
    op = bind(operator, model)
    op.untyped = untyped
    with suppress(NotKnown, ChefError):
        check_counts(op)
        return op.chef.derive(shown(op, [tensor.shape if tensor else () for tensor in op.operands]))
    return {}


def implied_operands(op: Node) -> dict[Role, Array | None]:
    """Those that a build appends to the operands that the operation lists."""
    if omitted := op.chef.roles[len(op.operands) :]:
        with suppress(NotKnown, MemoryError, ChefError):
            implied = op.chef.implied_operands(op)
            return {role: implied[role.name] for role in takewhile(lambda role: role.name in implied, omitted)}
    return {}


def checked(operator: Operator, model: Model, arithmetic: str = "litert") -> dict[str, WarningCode]:
    """The warnings of an operator's rules for types."""
    op = bind(operator, model)
    op.arithmetic = arithmetic_named(arithmetic)
    if op.chef.has_rules:
        rules = Rules(op)
        rules.require_declared_types()
        rules.check()
    return op.warnings


def rule_warnings(operator: Operator, model: Model, arithmetic: str = "litert") -> dict[str, WarningCode] | None:
    """None for an operator that breaks a rule."""
    with suppress(ChefError):
        return checked(operator, model, arithmetic)
    return None


def callees_first(model: Model) -> list[int]:
    """The numbers of the graphs, each after those that it calls, as far as cycles allow."""
    order: list[int] = []
    seen: set[int] = set()
    pending = [(number, False) for number in reversed(range(len(model.subgraphs)))]
    while pending:
        number, expanded = pending.pop()
        if expanded:
            order.append(number)
        elif number not in seen and 0 <= number < len(model.subgraphs):
            seen.add(number)
            called = [
                callee for operator in model.subgraphs[number].operators for callee in operator.subgraph_numbers()
            ]
            pending += [(number, True), *((callee, False) for callee in called)]
    return order


class Inference:
    def __init__(self, draft: Draft, model: Model, operands: Operands) -> None:
        self.draft, self.model, self.operands = draft, model, operands
        self.findings, self.tflchef = draft.findings, operands.tflchef
        self.shapes = Shapes(model)
        self.memo: dict[Hashable, Any] = {}
        # The tensors whose shapes are guesses. The first graph's inputs have those that a run gives them.
        self.unknown = {tensor for tensor in draft.graph.inputs if tensor and draft.path and not tensor.is_ranked}
        # Those that follow from an unknown op, and that are stored as scalars without saying that they are.
        self.doubtful: set[Tensor] = set()

    def settle(self, index: int) -> None:
        """Call for each operation, in order."""
        draft, operator = self.draft, self.draft.graph.operators[index]
        path = (*draft.path, "operation", index)
        op = bind(operator, self.model)
        op.memo, op.arithmetic = self.memo, self.findings.arithmetic
        self._settle_operands(op, path)
        if not (self.tflchef or draft.message.operation[index].exact):
            self._complete(op, index)
        is_doubtful = not self.doubtful.isdisjoint(op.operands)
        if is_doubtful or not op.chef.has_rules:
            self.doubtful.update(t for t in op.results if t and not t.is_ranked and t not in draft.unshaped)
        if not op.chef.has_rules:
            self._guess(op, path)
            return
        # What follows from a guess proves nothing.
        certain = self.unknown.isdisjoint(op.operands)
        attempt = _Attempt(self, op, path, certain and not is_doubtful)
        extents: list[Extent] = []
        if attempt(check_counts) and attempt(self._settle_types):
            attempt(self._check, postpone=Unsupported)
            if certain and not attempt.found_wrong:
                attempt(lambda op: extents.extend(self._result_extents(op)))
        for position, result in enumerate(op.results):
            if result:
                self._settle_shape(op, result, extents[position] if extents else None, (*path, "output", position))
        if attempt.postponed:  # its message may name a result, which had no shape yet
            attempt(self._check)
        for warning in op.warnings.items() if certain else ():
            self.findings.warn(path, *warning)

    def _result_extents(self, op: Node) -> list[Extent]:
        """A converter stores 1 for a size that may vary, and declares the results that it has for the right one."""
        try:
            return self.shapes.results(op)
        except Invalid:
            operands = [self.shapes.extent(tensor) if tensor else None for tensor in op.operands]
            if self.draft.unshaped.isdisjoint(op.results) and may_fit(op, operands):
                raise NotKnown from None
            raise

    def _settle_operands(self, op: Node, path: FieldPath) -> None:
        draft = self.draft
        kinds = {} if draft.awaiting_type.isdisjoint(op.operands) else role_defaults.by_kind(op)
        for position, tensor in enumerate(op.operands):
            if tensor in draft.awaiting_type and tensor:
                role_defaults.type_constant(draft, op, position, kinds)
                draft.awaiting_type.remove(tensor)
                self.operands.fill(draft, tensor)
            if tensor and tensor.quant and not self.tflchef:
                role_defaults.place_channels(draft, op, position)

    def _complete(self, op: Node, index: int) -> None:
        """Add the operands and the options that the operation may leave out."""
        chef, operator = op.chef, op.operator
        for role, values in implied_operands(op).items():
            if values is not None:
                self.findings.reserve((*self.draft.path, "operation", index), values.nbytes, f"its {role.name}")
            operator.inputs.append(
                None if values is None else role_defaults.implied_constant(self.draft, op, role, values)
            )
            op.operands.append(operator.inputs[-1])
        if not chef.derived:
            return
        operation = self.draft.message.operation[index]
        if states_own_payload(operation, chef):
            update_payload(operator, unstated := self._derived(operator, json_options(operation)))
            op.options |= unstated
        elif chef.table and operator.options_table == chef.table and operator.options is not None:
            operator.options |= self._derived(operator, stated_options(operation, chef, chef.table))
            op.options |= operator.options

    def _derived(self, operator: Operator, stated: dict[str, Any]) -> dict[str, object]:
        derived = derived_options(operator, self.model, self.draft.untyped)
        return {name: value for name, value in derived.items() if name not in stated}

    def _guess(self, op: Node, path: FieldPath) -> None:
        for position, result in enumerate(op.results):
            if result and result in self.draft.unshaped:
                if result not in self.draft.declared and op.inputs:
                    result.type = op.inputs[0].type
                self._settle_shape(op, result, None, path)
                text = f"chef does not know this op, and so not the shape of {quoted(result.name)}; declare it"
                self.findings.warn((*path, "output", position), text, "unknown-op")

    def _type_rules(self, op: Node) -> Rules:
        """Only these see which types were left open. For the shape rules, all are settled."""
        view = op.seeing(op.operands, {})
        view.untyped = self.draft.untyped
        return Rules(view)

    def _settle_types(self, op: Node) -> None:
        for position, (result, kind) in enumerate(zip(op.outputs, self._type_rules(op).types())):
            left_open = result in self.draft.untyped or result in self.draft.unshaped
            if result in self.draft.untyped:
                result.type = kind
            elif result.type != kind and not op.chef.retypes_result:
                raise _WrongResult(f"{result} is declared, and the result is {kind}", position)
            if left_open and result.quant is None and kind.is_integer:
                result.quant = op.chef.quantization(op, position)

    def _check(self, op: Node) -> None:
        self._type_rules(op).check()

    def _settle_shape(self, op: Node, result: Tensor, extent: Extent | None, path: FieldPath) -> None:
        extents, likely = self.shapes.extents, op.chef.shapes_may_change
        self.unknown.discard(result)
        extents.pop(result, None)
        signature = extent.signature if extent else ()
        if extent is None or (likely and signature == (-1,)):
            if result in self.draft.unshaped or not result.is_ranked:
                result.has_rank = False
                self.unknown.add(result)
            return
        if result in self.draft.unshaped:
            result.shape = extent.shapes[0]
            result.shape_signature = result.shape_signature or (signature if -1 in signature else ())
        elif result.is_ranked:
            if not _agrees(result, signature):
                if not (likely and (not result.rank or not signature)):
                    report = self.findings.warn if likely else self.findings.wrong
                    report(path, f"{result} is declared, and the result has the shape {list(signature)}")
                return
            if extent.depends_on_data and min(result.shape, default=0) >= 0 and extent.values is None:
                extent = extent._replace(shapes=(result.shape, *extent.shapes[1:]))
        if extent.values or extent.shapes != (result.shape,) or result.shape_signature:
            extents[result] = extent


class _WrongResult(Invalid):
    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


class _Attempt:
    """Runs the rules of one operation, and turns what they raise into findings."""

    def __init__(self, inference: Inference, op: Node, path: FieldPath, certain: bool) -> None:
        self.inference, self.op, self.path, self.certain = inference, op, path, certain
        self.found_wrong = self.postponed = False

    def __call__(self, rule: Callable[[Node], None], postpone: type[OpError] | tuple[()] = ()) -> bool:
        try:
            rule(self.op)
            return True
        except NotKnown:
            return False
        except postpone:
            self.postponed = True
            return False
        except ChefError as caught:
            error = caught
        findings, op, path = self.inference.findings, self.op, self.path
        if isinstance(error, _WrongResult):
            path = (*path, "output", error.position)
        elif isinstance(error, OpError):
            path = culprit(path, op.chef, op.operator, error)
        self.found_wrong = not isinstance(error, Unsupported)
        if self.certain or rule is check_counts:
            # A size that only the data decides may be just the one that fits.
            open_sizes = any(self.inference.shapes.extent(tensor).depends_on_data for tensor in op.inputs)
            (findings.wrong if self.found_wrong and not open_sizes else findings.warn)(path, str(error))
        return False


def _agrees(declared: Tensor, inferred: tuple[int, ...]) -> bool:
    signature = declared.shape_signature if len(declared.shape_signature) == declared.rank else declared.shape
    return declared.rank == len(inferred) and all(
        -1 in (size, pattern) or size == own for size, own, pattern in zip(inferred, declared.shape, signature)
    )
