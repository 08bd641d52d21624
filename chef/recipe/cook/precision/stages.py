"""The stages of a build with a `precision`: what is stated about integers is put aside, until float32 is converted."""

from collections.abc import Callable, Collection, Sequence

from chef.analysis import rules
from chef.errors import OpError, quoted, suggest
from chef.model import Model, Operator, Tensor
from chef.model.types import FLOAT16, FLOAT32
from chef.ops.encodings import PRECISIONS
from chef.ops.registry import chef_of
from chef.passes.precision import convert
from chef.passes.precision.conversion import Refusal
from chef.passes.precision.groups import Groups
from chef.passes.precision.parameters import Stated
from chef.passes.precision.stored import by_role
from chef.recipe.contents.operands import is_raw
from chef.recipe.contents.operations import stated_options
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.expectations import Expectations
from chef.recipe.cook.inference import checked, derived_options, rule_warnings
from chef.recipe.cook.operands import Operands
from chef.recipe.cook.operations import culprit
from chef.recipe.cook.precision.stored_operands import AsWritten, StoredModel, is_narrow
from chef.recipe.cook.precision.stored_tests import stored_entries
from chef.recipe.cook.precision.to_float32 import ToFloat32
from chef.recipe.syntax import literals
from chef.schemas import messages

_PATH = ("precision",)
# Metadata about the tensors and operators as they were.
_OUTDATED = (
    "OfflineMemoryAllocation",
    "min_runtime_version",
    "model_control_dependencies",
    "reduced_precision_support",
)

# Builds the recipe without its precision, with the operands that the argument makes of the usual ones.
BuildAsWritten = Callable[[Callable[[Operands, Sequence[Draft]], Operands]], tuple[Sequence[Draft], Model]]


class Precision:
    """Make it once the graphs have their operators, and before any filler is read."""

    def __init__(self, operands: Operands, drafts: Sequence[Draft], model: Model, build: BuildAsWritten) -> None:
        findings, message = operands.findings, operands.findings.recipe.message
        self.findings, self.drafts, self.model, self._fillers = findings, drafts, model, operands.fillers
        # It has the header that recover writes. So what it states describes a model, and is no wish.
        self._is_recovered = message.check == message.WARN and bool(message.HasField("version") or message.input)
        written = message.precision
        self.name = written.lower().replace("_", "-")
        if self.name not in PRECISIONS:
            raise findings.error(_PATH, f"there is no precision {quoted(written)}{suggest(written, PRECISIONS)}")
        self._paths: dict[Operator | Tensor | None, FieldPath] = {}
        self._stated_options: dict[Operator, set[str]] = {}
        self._stated: dict[Tensor, Stated] = {}
        self._as_declared: dict[Tensor, Tensor] = {}
        for draft in drafts:
            self._note_places(draft)
        self._to_float32 = ToFloat32(self._stored_model(build), self.name, model, findings, self._path)
        self._to_float32.put_aside(drafts, operands)
        self.stored = self._to_float32.stored
        self.stored.is_finished = self._is_recovered or bool(self.stored.forms)
        for draft in drafts:
            self._put_aside(draft)

    def _stored_model(self, build: BuildAsWritten) -> StoredModel | None:
        narrow = any(is_narrow(tensor) for draft in self.drafts for tensor in draft.declared)
        options = ((operator.options or {}).values() for operator in self.model.operators())
        if not narrow and not (self._is_recovered and any("FLOAT16" in values for values in options)):
            return None
        made: list[AsWritten] = []

        def as_written(operands: Operands, drafts: Sequence[Draft]) -> Operands:
            made.append(AsWritten(operands, drafts, self._is_recovered))
            return made[0]

        found = StoredModel(*build(as_written), self.drafts, self._is_recovered)
        for path in made[0].unsure:
            self.findings.warn(
                path, "it is read as real numbers; for stored ones, state its type and scale", "precision"
            )
        return found

    def _note_places(self, draft: Draft) -> None:
        for index, (operator, operation) in enumerate(zip(draft.graph.operators, draft.message.operation)):
            self._paths |= dict.fromkeys([operator, *filter(None, operator.outputs)], (*draft.path, "operation", index))
            if table := operator.options_table:
                chef = chef_of(operator)
                stated = chef.derived if operation.exact else stated_options(operation, chef, table)
                self._stated_options[operator] = set(stated)

    def _put_aside(self, draft: Draft) -> None:
        biases, plain = self._by_use(draft)
        needs_scale = {t for op in draft.graph.operators if chef_of(op).has_rules for t in op.inputs} - plain
        for tensor, (_, operand) in draft.declared.items():
            if tensor in self.stored.forms:
                continue
            quant = operand.quant
            is_quantized = tensor.type.is_integer and (tensor.type.bits <= 16 or tensor in biases)
            if self._is_recovered and is_quantized and tensor in needs_scale and _lacks_scale(operand):
                text = f"it is {tensor.type} and has no scale, so the real numbers that it stands for are unknown"
                raise self.findings.error(draft.path_of(tensor, ()), text)
            is_wish = is_quantized or tensor.type == PRECISIONS[self.name] == FLOAT16
            is_real = tensor.type == FLOAT32 or (is_wish and not is_raw(operand.filler))
            awaits_type = tensor in draft.awaiting_type or (tensor in draft.untyped and tensor in self._paths)
            if not is_real or quant.HasField("blocks") or (tensor in plain and (is_wish or awaits_type)):
                continue
            if operand.external_buffer and self.name != "float32":
                raise self.findings.error(draft.path_of(tensor, ()), "precision cannot change an external buffer")
            self._as_declared[tensor] = tensor.like()
            fields = {field.name: value for field, value in quant.ListFields() if field.name in Stated._fields}
            fields = {name: value if isinstance(value, int) else tuple(value) for name, value in fields.items()}
            self._stated[tensor] = Stated(tensor.type if is_quantized else None, **fields)
            tensor.type, tensor.quant = FLOAT32, None
            if is_wish and tensor in self._paths:  # a result: its op tells whether it holds real numbers
                draft.untyped.add(tensor)

    def _by_use(self, draft: Draft) -> tuple[set[Tensor | None], set[Tensor | None]]:
        """The biases, and the tensors whose integers are meant as they are: an op needs them, or passes them on."""
        biases: set[Tensor | None] = set()
        plain: set[Tensor | None] = set()
        groups = Groups({})
        integers = {t for t in draft.declared if t.type.is_integer and not t.is_quantized}
        for operator in draft.graph.operators:
            if operator in self.stored.converters:
                continue
            chef = chef_of(operator)
            by_kind: dict[str, list[Tensor]] = {"data": [*filter(None, operator.outputs)], "setting": [], "bias": []}
            for tensor, kind in by_role(operator):
                by_kind.setdefault(kind, []).append(tensor)
            biases.update(by_kind["bias"])
            plain.update(by_kind["setting"])
            operands = [tensor for tensor, kind in by_role(operator) if kind != "setting"]
            # With no real number in sight, an integer type is no wish.
            if self._is_recovered and operands and integers.issuperset(operands):
                integers.update(t for t in operator.outputs if t and (t in draft.untyped or t.type.is_integer))
                plain.update(*by_kind.values())
            if chef.converts or (not chef.recipe_only and not any(kind.is_integer for kind in chef.real_types)):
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
        for tensor in self._to_float32.loose_results:
            if tensor in self._stated:
                self._stated[tensor] = self._stated[tensor]._replace(type=None)
        self._to_float32.settle(self._stated_options)

    def stored_test_values(self) -> dict[FieldPath, Tensor]:
        """By its path, the stored form of each entry of the `test` block that gives no real numbers."""
        message = self.findings.recipe.message
        has_stored_values = self._to_float32.has_constants or message.check == message.WARN
        return stored_entries(self.drafts[0], self._fillers, self.stored.forms, has_stored_values)

    def finish_float32(self) -> None:
        """On the lowered model."""
        self._to_float32.tidy()
        if self.stored.forms:
            self.model.metadata = [entry for entry in self.model.metadata if entry.name not in _OUTDATED]

    def apply(self, test: Expectations | None, seed: int) -> None:
        """To the lowered float32 model, in place."""
        arithmetic = self.findings.arithmetic
        before = {
            operator: (derived_options(operator, self.model, set()), rule_warnings(operator, self.model, arithmetic))
            for operator in self.model.operators()
        }
        try:
            remarks = convert(self.model, self.name, self._stated, self.stored, test.inputs if test else None, seed)
        except Refusal as refusal:
            raise self.findings.error(self._path(refusal.subject), str(refusal)) from None
        except OpError as error:  # of a broken operator that no run reaches
            raise self.findings.error(_PATH, str(error)) from None
        for subject, text in dict.fromkeys(remarks):
            self.findings.warn(self._path(subject), text, "precision")
        self._to_float32.drop_clamps()
        remaining = set(self.model.operators())
        for operator, (derived, warnings) in before.items():
            if operator in remaining:
                self._derive_again(operator, derived)
                self._to_float32.restore(operator)
                if warnings is not None:
                    self._check(operator, warnings)

    def _derive_again(self, operator: Operator, before: dict[str, object]) -> None:
        """A stated option stays, unless all it says is what the float32 tensors imply."""
        if (options := operator.options) is not None and operator.options_table == chef_of(operator).table:
            for name, value in derived_options(operator, self.model, set()).items():
                is_open = name not in self._stated_options.get(operator, ()) or options[name] == before.get(name)
                if is_open and value != before.get(name):
                    options[name] = value

    def _check(self, operator: Operator, given: Collection[str]) -> None:
        path = self._path(operator)
        try:
            warnings = checked(operator, self.model, self.findings.arithmetic)
        except OpError as error:
            path = culprit(path, chef_of(operator), operator, error) if operator in self._paths else path
            if self.stored.is_finished:  # its `check` excuses the faults that it came with, and this one is new
                raise self.findings.error(path, f"in {self.name}, {error}") from None
            self.findings.wrong(path, f"in {self.name}, {error}")
            return
        if operator.version and operator.version < (needed := rules.lowest_version(operator, self.model)):
            if not self.stored.is_finished:
                warnings[f"it states version {operator.version}, and in {self.name} it needs {needed}"] = "wrong"
            elif operator not in self._to_float32.in_form:
                operator.version = needed
        for warning, code in warnings.items():
            if warning not in given:
                self.findings.warn(path, warning, code)

    def _path(self, subject: Operator | Tensor | None) -> FieldPath:
        """An operator that lowering made is found by its result."""
        for draft in self.drafts:
            if isinstance(subject, Tensor) and subject in draft.declared:
                return draft.declared[subject][0]
        candidates = [subject, *(subject.outputs if isinstance(subject, Operator) else ())]
        return next((self._paths[candidate] for candidate in candidates if candidate in self._paths), _PATH)


def _lacks_scale(operand: "messages.Operand") -> bool:
    """A constant that gives stored integers, and nothing that says what they mean."""
    filler = operand.filler
    is_listed = filler.tag in ("explicit", "constant") and all(map(literals.is_integer, filler.arg))
    return (is_listed or is_raw(filler)) and not (operand.quant.scale or operand.quant.HasField("blocks"))
