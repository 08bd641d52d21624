"""Takes the stored part of a recipe to float32, from where `precision` starts."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from chef.analysis import rules, uses
from chef.arithmetics.common import fused_activation
from chef.errors import ChefError, OpError
from chef.model import Buffer, Model, Operator, Tensor
from chef.model.packing import pack
from chef.model.types import FLOAT32
from chef.ops.base import Node
from chef.ops.common.weighted_sum import BIAS_TYPE
from chef.ops.encodings import PRECISIONS
from chef.passes.precision import probes
from chef.passes.precision.clamps import Clamp, add_clamps, drop_needless_clamps
from chef.passes.precision.converters import drop_converters, to_identity
from chef.passes.precision.stored import Stored, by_role, real_values, require_real
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.findings import Findings
from chef.recipe.cook.inference import checked, derived_options, rule_warnings
from chef.recipe.cook.operands import Operands
from chef.recipe.cook.precision.stored_operands import StoredModel
from chef.schemas import tflite

_COMPRESSION = "COMPRESSION_METADATA"


class ToFloat32:
    """The methods are in the order of a build. Without a stored model, none does anything."""

    def __init__(
        self,
        source: StoredModel | None,
        precision: str,
        model: Model,
        findings: Findings,
        path_of: Callable[[Operator | Tensor], FieldPath],
    ) -> None:
        self._precision, self._model, self._findings, self._path_of = precision, model, findings, path_of
        if source:
            source.aim_at(precision)
        self.stored = source.stored if source else Stored()
        self.loose_results = source.loose_results() if source else []
        self.has_constants = bool(source and source.has_constants)
        self._is_recovered = bool(source and source.is_recovered)
        self._ops = source.ops if source else {}
        self.in_form = source.in_form if source else set()
        self._clamps: list[Clamp] = []
        self._block_parameters: set[Tensor] = set()

    def put_aside(self, drafts: Sequence[Draft], operands: Operands) -> None:
        """Before inference."""
        if self.stored.forms and any(entry.name == _COMPRESSION for entry in self._findings.recipe.message.metadata):
            raise self._findings.error(("precision",), f"only the {_COMPRESSION} says what the constants mean")
        real: dict[tuple[object, ...], Buffer] = {}
        for draft in drafts:
            for tensor in draft.graph.tensors:
                if form := self.stored.forms.get(tensor):
                    with self._findings.at(self._path_of(tensor)):
                        self._make_real(draft, tensor, form, operands, real)
        for operator, op in self._ops.items():
            if not op.chef.has_rules:
                narrow = next(t for t in op.operator.tensors() if t.is_quantized or t.type.bits < 32)
                text = f"chef does not know what it does with {narrow}, and so has no {self._precision} form of it"
                raise self._findings.error(self._path_of(operator), text)
            operator.version = None
            if operator in self.stored.converters:
                with self._findings.at(self._path_of(operator)):
                    rules.check_counts(op)
                to_identity(operator)

    def _make_real(
        self, draft: Draft, tensor: Tensor, form: Tensor, operands: Operands, real: dict[tuple[object, ...], Buffer]
    ) -> None:
        if tensor.external_buffer:
            raise ChefError("precision cannot change an external buffer")
        if form.is_quantized:
            require_real(form)
        self._block_parameters.update(tensor.block_parameters())
        if draft.has_data(tensor):
            tensor.type = form.type if tensor in draft.awaiting_type else tensor.type
            operands.fill(draft, tensor)  # for its checks, and for whatever shares its buffer
            draft.filled.add(tensor)
        sparsity = form.sparsity if tensor in self.stored.kept else None
        if form.buffer:
            if (key := (form.buffer, form.type, form.shape, form.quant, form.sparsity, sparsity)) not in real:
                values = real_values(form)
                values = values.ravel()[sparsity.positions(form.shape, values.nbytes)] if sparsity else values
                real[key] = Buffer(pack(values, FLOAT32))
            tensor.buffer = real[key]
        tensor.type, tensor.quant, tensor.sparsity = FLOAT32, None, sparsity
        draft.untyped.discard(tensor)
        draft.awaiting_type.discard(tensor)

    def settle(self, stated_options: dict[Operator, set[str]]) -> None:
        """After inference. Options that follow from the stored types give way, and each op must mean what it meant."""
        for operator, op in self._ops.items():
            if operator in self.stored.converters:
                continue
            if (options := operator.options) is not None:
                stored = derived_options(op.operator, op.model, set())
                real = derived_options(operator, self._model, set())
                changed = {name: value for name, value in real.items() if value != stored.get(name)}
                changed |= {BIAS_TYPE: "FLOAT32"} if BIAS_TYPE in options else {}  # which stands for unset
                if operator not in self.in_form:
                    defaults = tflite.defaults(operator.options_table) if operator.options_table else {}
                    changed |= {name: defaults[name] for name in stored if name in defaults and name not in real}
                    stated_options.get(operator, set()).difference_update(changed)
                options |= changed
            if operator not in self.in_form:
                self._require_same_meaning(operator, op)

    def _require_same_meaning(self, operator: Operator, op: Node) -> None:
        path = self._path_of(operator)
        try:
            checked(operator, self._model)
        except OpError as error:
            raise self._findings.error(path, f"it has no form for real numbers: {error}") from None
        # Most quantized kernels are the float one with rounding. Those that are not say so, or have state.
        warnings = rule_warnings(op.operator, op.model)
        data = [tensor for tensor, kind in by_role(op.operator) if tensor.is_quantized and kind == "data"]
        data += [t for t in op.results if t and t.is_quantized]
        if not (data or self._is_recovered):  # written by hand, weights mean what their scale and zero point say
            return
        is_plain = any(tensor.type not in op.chef.real_types for tensor in data)
        is_odd = warnings or is_plain or (data and any(tensor.is_variable for tensor in op.inputs))
        if not is_odd or operator.subgraph_numbers():
            return
        difference = probes.difference(op.operator, operator)
        if operator.options and operator.activation in fused_activation.CLAMPS:  # which some integer kernels pass over
            bare = replace(operator, options=operator.options | {fused_activation.OPTION: "NONE"})
            if (without := probes.difference(op.operator, bare)) < difference:
                operator.options, difference = bare.options, without
        if difference > 1:
            text = "its quantized kernel does not compute what the op does with real numbers"
            raise self._findings.error(path, f"{text}: {next(iter(warnings))}" if warnings else text)

    def tidy(self) -> None:
        """On the lowered model."""
        if not self.stored.forms:
            return
        for graph in self._model.subgraphs:
            used = uses.used_tensors(graph)
            graph.tensors = [t for t in graph.tensors if t in used or t not in self._block_parameters]
        self._clamps = add_clamps(self._model, self.stored)
        drop_converters(self._model, self.stored, keep_inner=PRECISIONS[self._precision].is_integer)

    def drop_clamps(self) -> None:
        """Once the model has its precision."""
        drop_needless_clamps(self._model, self._clamps)

    def restore(self, operator: Operator) -> None:
        """An op that had the precision already stays as it was written."""
        if operator in self.in_form:
            written = self._ops[operator].operator
            operator.version = written.version
            if operator.options and written.options and BIAS_TYPE in written.options:
                operator.options[BIAS_TYPE] = written.options[BIAS_TYPE]
