"""A Recipe to a Model."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from chef import limits
from chef.analysis.rules import assign_versions
from chef.arithmetics.registry import ARITHMETICS, arithmetic_named
from chef.errors import ChefError, suggest
from chef.model import Model, Subgraph, Tensor
from chef.model.collector import paused_collector
from chef.model.types import Array
from chef.ops.registry import needs_lowering
from chef.recipe.contents.data import FORMAT_VERSION, RecipeData, graph_names, newer_format
from chef.recipe.contents.operands import is_raw
from chef.recipe.cook import checks
from chef.recipe.cook.buffers import Buffers
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.expectations import Expectations
from chef.recipe.cook.fillers import Fillers
from chef.recipe.cook.findings import CHECKS, Findings
from chef.recipe.cook.inference import Inference, callees_first
from chef.recipe.cook.model_parts import add_parts, require_writable
from chef.recipe.cook.operands import Operands
from chef.recipe.cook.operations import add_ends, add_results, build_operator
from chef.runtime.interface import interface

_Adapter = Callable[[Operands, Sequence[Draft]], Operands]


class BuiltModel(NamedTuple):
    """A built recipe."""

    model: Model
    seed: int
    test: Expectations | None  # the values of the `test` block, if the recipe has one
    in_float32: "BuiltModel | None" = None  # what a `precision` other than float32 was made from

    def test_inputs(self, signature: str | None = None, sample: int = 0) -> dict[str, Array]:
        """The inputs that the `test` block gives, by the names that a run takes."""
        given = self.test.inputs(sample) if self.test else {}
        return {name: given[t] for name, t in interface(self.model, signature).inputs.items() if t in given}


def cook(
    recipe: RecipeData, *, seed: int | None = None, check: str | None = None, arithmetic: str | None = None
) -> BuiltModel:
    """`seed`, `check` and `arithmetic` override the recipe's own. The last decides only what is warned of."""
    if check not in (None, *CHECKS):
        raise ChefError(f'check cannot be "{check}"{suggest(str(check), CHECKS)}')
    stated = recipe.message.test.arithmetic.lower()
    arithmetic = arithmetic_named(arithmetic or (stated if stated in ARITHMETICS else "litert"))
    with paused_collector(), Findings(recipe, "error").at(()):
        builder = Builder(recipe, seed, check, arithmetic)
        builder.settle_all()
        built = builder.finish()
        require_writable(built.model, builder.findings)
        return built


class Builder:
    """One build. Made, it has all that the recipe states; inference then settles the rest, and `finish` ends it.

    With `as_written`, it passes over the `precision`, and fills the operands by what that function gives.
    """

    def __init__(
        self,
        recipe: RecipeData,
        seed: int | None,
        check: str | None,
        arithmetic: str,
        as_written: _Adapter | None = None,
    ) -> None:
        self.recipe, message = recipe, recipe.message
        self.findings = Findings(recipe, check or message.Check.Name(message.check).lower(), arithmetic)
        if message.version > FORMAT_VERSION:
            raise self.findings.error(("version",), newer_format(message.version))
        if message.no_graph and (message.operand or message.operation or message.graph):
            raise self.findings.error(("no_graph",), "it says no_graph, and has one")
        if not any(field.name not in ("defaults", "check") for field, _ in message.ListFields()):
            raise self.findings.error((), "the recipe is empty")
        self.tflchef = message.defaults == message.TFLCHEF
        storage = recipe.storage()
        self.fillers = Fillers(self.findings, storage, message.seed if seed is None else seed, self.tflchef)
        self.buffers = Buffers(self.findings, storage)
        self.operands = Operands(self.fillers, self.buffers, message.every_operand)
        self.drafts = [
            Draft(self.findings, path, graph, Subgraph(name=name, debug_metadata_index=graph.debug_metadata_index))
            for (path, graph), name in zip(recipe.graphs(), graph_names(message))
        ]
        self.model = Model([draft.graph for draft in self.drafts], folder=recipe.folder)
        for draft in self.drafts:
            self._declare(draft)
        self.precision = None
        if as_written:
            self.operands = as_written(self.operands, self.drafts)
        elif message.HasField("precision"):
            from chef.recipe.cook.precision.stages import Precision

            self.precision = Precision(self.operands, self.drafts, self.model, self._build_as_written)
        self._fill()
        add_parts(self.model, message, self.drafts, self.buffers)

    def _build_as_written(self, adapter: _Adapter) -> tuple[Sequence[Draft], Model]:
        other = Builder(self.recipe, self.fillers.seed, "off", "litert", adapter)
        other.settle_all()
        return other.drafts, other.model

    def _declare(self, draft: Draft) -> None:
        self.operands.declare_all(draft)
        if not self.tflchef:
            add_results(draft, self.recipe.message.every_operand)
        draft.graph.operators = [
            build_operator(draft, (*draft.path, "operation", index), operation, self.buffers, self.tflchef)
            for index, operation in enumerate(draft.message.operation)
        ]
        add_ends(draft, self.tflchef)
        if self.findings.check != "off":
            checks.check_shapes(draft)
            checks.check_dataflow(draft, self.tflchef)
        if self.findings.check == "error":
            checks.warn_of_unused(draft)

    def _fill(self) -> None:
        # Before any is made, so that the refusal is quick.
        for draft in self.drafts:
            for tensor, (path, operand) in draft.declared.items():
                if operand.HasField("filler") and (operand.make_sparse or not is_raw(operand.filler)):
                    size = tensor.type.dtype.itemsize * max(tensor.size, 0)
                    self.findings.reserve((*path, "filler"), size, f"{tensor.type}{list(tensor.shape[: limits.RANK])}")
        for draft in self.drafts:
            for tensor in draft.declared:
                if tensor not in draft.awaiting_type and tensor not in draft.filled:
                    self.operands.fill(draft, tensor)

    def inference(self, number: int) -> Inference:
        return Inference(self.drafts[number], self.model, self.operands)

    def settle_all(self) -> None:
        for number in callees_first(self.model):
            inference = self.inference(number)
            for index in range(len(inference.draft.graph.operators)):
                inference.settle(index)

    def finish(self) -> BuiltModel:
        if self.precision:
            self.precision.restore_integers()
        for draft in self.drafts:
            for tensor in draft.declared:
                if tensor in draft.awaiting_type:
                    self.operands.fill(draft, tensor)
            if self.findings.check != "off":
                checks.check_encodings(draft)
        self.buffers.require_filled()
        with self.findings.at(()):
            repeated = self.fillers.storage.repeated_bytes()
            limits.check_tensor_bytes(repeated, "what the recipe repeats of its files", limits.FULL_TENSORS)
        has_test = self.recipe.message.HasField("test") and self.drafts
        stored_ends = self.precision.stored_test_values() if self.precision and has_test else {}
        test = Expectations(self.drafts[0], self.fillers, stored_ends) if has_test else None
        paths = [checks.operation_paths(draft) for draft in self.drafts]
        if any(map(needs_lowering, self.model.operators())):
            from chef.passes.lowering import lower

            with self.findings.at(()):
                lower(self.model)
        in_float32 = None
        if self.precision:
            self.precision.finish_float32()
            if self.precision.name != "float32":
                wide = self.model.copy()
                in_float32 = self._built(wide, test, dict(zip(self.model.tensors(), wide.tensors())))
                self.precision.apply(test, self.fillers.seed)
        if self.findings.check != "off" and self.findings.arithmetic.overwrites_shared_memory:
            for draft, of_draft in zip(self.drafts, paths):
                checks.warn_of_overwrites(draft, of_draft)
        return self._built(self.model, test, {})._replace(in_float32=in_float32)

    def _built(self, model: Model, test: Expectations | None, copies: dict[Tensor, Tensor]) -> BuiltModel:
        """With versions and stored names. `copies` leads from the recipe's tensors to those of a copy."""
        if self.tflchef:
            _share_versions(model)
        assign_versions(model)
        for draft in self.drafts:
            for tensor, (_, operand) in draft.declared.items():
                if operand.HasField("stored_name"):
                    copies.get(tensor, tensor).name = operand.stored_name.decode("utf-8", "surrogateescape")
        return BuiltModel(model, self.fillers.seed, test and test.for_copies(copies))


def _share_versions(model: Model) -> None:
    """tflchef gives all uses of a builtin the highest version that one of them pins, and a custom op none."""
    pinned: dict[str, int] = {}
    for operator in model.operators():
        if operator.version is not None and operator.code != "CUSTOM":
            pinned[operator.code] = max(operator.version, pinned.get(operator.code, 1))
    for operator in model.operators():
        operator.version = pinned.get(operator.code)
