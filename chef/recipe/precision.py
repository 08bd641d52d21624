"""A recipe's `precision`: the recipe is built in float32 first, with what it states about integers put aside."""

from collections.abc import Sequence
from contextlib import suppress

from chef.errors import OpError, Unsupported, suggest
from chef.model.graph import Model, Operator
from chef.model.tensor import Tensor
from chef.model.types import FLOAT16, FLOAT32
from chef.ops import rules
from chef.ops.encodings import PRECISIONS
from chef.ops.node import Node, NotKnown
from chef.ops.registry import chef_of
from chef.passes.precision import convert
from chef.passes.precision.conversion import Refusal
from chef.passes.precision.groups import Groups
from chef.passes.precision.parameters import Stated
from chef.recipe.draft import Draft
from chef.recipe.expectations import Expectations
from chef.recipe.findings import Findings
from chef.recipe.inference import derived_options
from chef.recipe.operations import culprit
from chef.recipe.options import stated_options
from chef.recipe.shape_flow import RULE_ERRORS
from chef.recipe.source import FieldPath, quoted
from chef.recipe.storage import is_array

_PATH = ("precision",)


class Precision:
    """Make it once the graphs have their operators, and before any filler is read."""

    def __init__(self, findings: Findings, drafts: Sequence[Draft], model: Model) -> None:
        self.findings, self.drafts, self.model = findings, drafts, model
        written = findings.recipe.message.precision
        self.name = written.lower().replace("_", "-")
        if self.name not in PRECISIONS:
            raise findings.error(_PATH, f"there is no precision {quoted(written)}{suggest(written, PRECISIONS)}")
        self._paths: dict[Operator | Tensor | None, FieldPath] = {}
        self._stated_options: dict[Operator, set[str]] = {}
        self._stated: dict[Tensor, Stated] = {}
        self._as_declared: dict[Tensor, Tensor] = {}
        for draft in drafts:
            self._note_places(draft)
            self._put_aside(draft)

    def _note_places(self, draft: Draft) -> None:
        for index, (operator, operation) in enumerate(zip(draft.graph.operators, draft.message.operation)):
            self._paths |= dict.fromkeys([operator, *filter(None, operator.outputs)], (*draft.path, "operation", index))
            if table := operator.options_table:
                chef = chef_of(operator)
                stated = chef.derived if operation.exact else stated_options(operation, chef, table)
                self._stated_options[operator] = set(stated)

    def _put_aside(self, draft: Draft) -> None:
        biases, plain = self._by_use(draft)
        for tensor, (_, operand) in draft.declared.items():
            filler, quant = operand.filler, operand.quant
            is_stored = filler.tag == "bytes" or (filler.tag == "file" and not is_array(filler.file))
            is_quantized = tensor.type.is_integer and (tensor.type.bits <= 16 or tensor in biases)
            is_narrow = is_quantized or tensor.type == PRECISIONS[self.name] == FLOAT16
            is_real = tensor.type == FLOAT32 or (is_narrow and not is_stored)
            awaits_type = tensor in draft.awaiting_type or (tensor in draft.untyped and tensor in self._paths)
            if not is_real or quant.HasField("blocks") or (tensor in plain and (is_narrow or awaits_type)):
                continue
            if operand.external_buffer and self.name != "float32":
                raise self.findings.error(draft.path_of(tensor, ()), "precision cannot change an external buffer")
            self._as_declared[tensor] = tensor.like()
            fields = {field.name: value for field, value in quant.ListFields() if field.name in Stated._fields}
            fields = {name: value if isinstance(value, int) else tuple(value) for name, value in fields.items()}
            self._stated[tensor] = Stated(tensor.type if is_quantized else None, **fields)
            tensor.type, tensor.quant = FLOAT32, None
            if is_narrow and tensor in self._paths:  # a result: its op tells whether it holds real numbers
                draft.untyped.add(tensor)

    def _by_use(self, draft: Draft) -> tuple[set[Tensor | None], set[Tensor | None]]:
        """The biases, and the tensors whose integers are meant as they are: an op needs them, or passes them on."""
        biases: set[Tensor | None] = set()
        plain: set[Tensor | None] = set()
        groups = Groups(())
        for operator in draft.graph.operators:
            chef = chef_of(operator)
            by_kind: dict[str, list[Tensor]] = {"data": [*filter(None, operator.outputs)], "setting": [], "bias": []}
            for position, tensor in enumerate(operator.inputs):
                by_kind.setdefault(chef.role(position).kind, []).extend([tensor] if tensor else [])
            biases.update(by_kind["bias"])
            plain.update(by_kind["setting"])
            if chef.converts or (chef.code.isupper() and not any(kind.is_integer for kind in chef.real_types)):
                plain.update(by_kind["data"])
            elif chef.moves_data:
                groups.join(*by_kind["data"])
        roots = set(map(groups.root, plain))
        return biases, {tensor for tensor in draft.graph.tensors if groups.root(tensor) in roots}

    def restore_integers(self) -> None:
        """For the tensors that inference found to hold no real numbers, such as indices."""
        for tensor, declared in self._as_declared.items():
            if tensor.type != FLOAT32:
                tensor.type, tensor.quant = self._stated[tensor].type or tensor.type, declared.quant

    def apply(self, test: Expectations | None, seed: int) -> None:
        """To the canonical float32 model, in place."""
        before = {
            operator: (derived_options(operator, self.model, set()), self._warnings(operator))
            for operator in self.model.operators()
        }
        try:
            remarks = convert(self.model, self.name, self._stated, test.inputs if test else lambda _: {}, seed)
        except Refusal as refusal:
            raise self.findings.error(self._path(refusal.subject), str(refusal)) from None
        except OpError as error:  # of a broken operator that no run reaches
            raise self.findings.error(_PATH, str(error)) from None
        for subject, text in dict.fromkeys(remarks):
            self.findings.warn(self._path(subject), text)
        for operator, (derived, warnings) in before.items():
            self._derive_again(operator, derived)
            if warnings is not None:
                self._check(operator, warnings)

    def _derive_again(self, operator: Operator, before: dict[str, object]) -> None:
        """A stated option stays, unless all it says is what the float32 tensors imply."""
        if (options := operator.options) is not None and operator.options_table == chef_of(operator).table:
            for name, value in derived_options(operator, self.model, set()).items():
                is_open = name not in self._stated_options.get(operator, ()) or options[name] == before.get(name)
                if is_open and value != before.get(name):
                    options[name] = value

    def _warnings(self, operator: Operator) -> list[str] | None:
        """None for an operator that breaks a rule, which the build has reported."""
        with suppress(*RULE_ERRORS):
            return _checked(operator, self.model)
        return None

    def _check(self, operator: Operator, given: list[str]) -> None:
        path = self._path(operator)
        try:
            warnings = _checked(operator, self.model)
        except OpError as error:
            path = culprit(path, chef_of(operator), operator, error) if operator in self._paths else path
            self.findings.wrong(path, f"in {self.name}, {error}")
            return
        if operator.version and operator.version < (needed := rules.lowest_version(operator, self.model)):
            warnings.append(f"it states version {operator.version}, and in {self.name} it needs {needed}")
        for warning in warnings:
            if warning not in given:
                self.findings.warn(path, warning)

    def _path(self, subject: Operator | Tensor | None) -> FieldPath:
        """An operator that canonicalizing made is found by its result."""
        for draft in self.drafts:
            if isinstance(subject, Tensor) and subject in draft.declared:
                return draft.declared[subject][0]
        candidates = [subject, *(subject.outputs if isinstance(subject, Operator) else ())]
        return next((self._paths[candidate] for candidate in candidates if candidate in self._paths), _PATH)


def _checked(operator: Operator, model: Model) -> list[str]:
    """The warnings of an operator's rules for types."""
    op = Node(chef_of(operator), operator, model, {})
    if op.chef.has_rules:
        rules.check_counts(op)
        results, widened = op.outputs, rules.widen_float16(op)
        for result, kind in zip(results, rules.result_types(op)):
            if result.type != (kind := FLOAT16 if widened and kind == FLOAT32 else kind):
                raise Unsupported(f"its result {result} would be {kind}")
        with suppress(NotKnown):
            op.chef.check(op)
    return op.warnings
