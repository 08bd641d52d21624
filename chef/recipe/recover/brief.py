"""Takes out of a recovered recipe what a build works out by itself.

All of that is taken out first. The recipe is then built one operation at a time, and whatever comes out otherwise
than in the model is put back before it can affect the next operation.
"""

import copy
from typing import Any

from chef.analysis.rules import Rules, bind
from chef.errors import OpError
from chef.model import Model, Operator, Tensor
from chef.model.types import FLOAT32
from chef.ops.base import NotKnown
from chef.ops.registry import chef_of
from chef.recipe.contents.data import RecipeData
from chef.recipe.contents.operations import option_fields, options_field
from chef.recipe.cook.builder import Builder, cook
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.inference import callees_first

# The fields of an operand that are put back together, with the attributes of the tensor that they decide.
# The shape is last, since an op gives none while it refuses the type or the quantization of its result.
_ASPECTS = {
    ("type",): ("type",),
    ("quant",): ("quant",),
    ("shape", "shape_signature"): ("shape", "shape_signature", "has_rank"),
}
_FEW_RESULTS = 16


def abridge(recipe: RecipeData, model: Model) -> None:
    full = RecipeData(copy.deepcopy(recipe.message))
    for (_, graph), wanted in zip(recipe.graphs(), model.subgraphs):
        _take_out(graph, wanted.operators)
    builder = Builder(recipe, None, "off", "litert")
    for number in callees_first(model):
        inference = builder.inference(number)
        restorer = _Restorer(inference.draft, builder.model, full.graphs()[number][1], model.subgraphs[number].tensors)
        for index, operator in enumerate(model.subgraphs[number].operators):
            inference.settle(index)
            while restorer.put_back_one(index, operator):
                restorer.forget(index)
                inference.settle(index)
    built = builder.finish().model
    operations = [operation for _, graph in recipe.graphs() for operation in graph.operation]
    for operation, got, want in zip(operations, built.operators(), model.operators()):
        if want.version not in (None, got.version):
            operation.version = want.version
    for _, graph in recipe.graphs():
        _drop_bare_results(graph)
    # An op's rules may heed a declaration that came back later, so only a whole build shows that nothing is lost.
    if _outline(cook(recipe, check="off").model) != _outline(model):
        recipe.message.CopyFrom(full.message)


def _take_out(graph: Any, operators: list[Operator]) -> None:
    results = {handle for operation in graph.operation for handle in operation.output} - set(graph.input)
    for operand in graph.operand:
        if operand.name in results and not (operand.HasField("filler") or operand.buffer or operand.is_variable):
            for field in (field for fields in _ASPECTS for field in fields if not operand.quant.HasField("blocks")):
                operand.ClearField(field)
        elif not operand.type:
            operand.ClearField("type")
    for operation, operator in zip(graph.operation, operators):
        operation.ClearField("version")
        for options, field in _derived_fields(operation, operator).values():
            options.ClearField(field)


def _derived_fields(operation: Any, operator: Operator) -> dict[str, tuple[Any, str]]:
    chef = chef_of(operator)
    holder = options_field(chef.name, chef.table)
    if not holder or operation.exact or not operation.HasField(holder.name):
        return {}
    return {name: (getattr(operation, holder.name), option_fields(chef.table)[name].name) for name in chef.derived}


class _Restorer:
    def __init__(self, draft: Draft, model: Model, full: Any, wanted: list[Tensor]) -> None:
        self.draft, self.model, self.full = draft, model, full
        self.originals = dict(zip(draft.graph.tensors, zip(wanted, full.operand)))
        self.restored: set[object] = set()

    def put_back_one(self, index: int, want: Operator) -> bool:
        """The first thing about an operation that came out wrong. False if nothing did."""
        got = self.draft.graph.operators[index]
        if got.table_fields() != want.table_fields() and got not in self.restored:
            self.restored.add(got)
            operation = self.draft.message.operation[index]
            operation.CopyFrom(self.full.operation[index])
            operation.ClearField("version")
            got.options = want.table_fields()
            return True
        if self._must_state_types(got) and sum(self._put_back(t, ("type",)) for t in got.outputs if t):
            return True
        mended = map(self._put_back_aspect, filter(None, got.outputs))
        # Starting over after each of very many results would take quadratic time.
        return any(mended if len(got.outputs) <= _FEW_RESULTS else list(mended))

    def _must_state_types(self, operator: Operator) -> bool:
        """An untyped result is float32, which may be right and still not be what the op is content with."""
        op = bind(operator, self.model)
        op.untyped = self.draft.untyped
        if not op.chef.has_rules or not any(t and t.type == FLOAT32 and t in op.untyped for t in op.results):
            return False
        try:
            Rules(op).types()
        except (OpError, NotKnown):
            return True
        return False

    def _put_back_aspect(self, result: Tensor) -> bool:
        wanted, _ = self.originals[result]
        for fields, attributes in _ASPECTS.items():
            # As text, which tells -0.0 from 0.0, and takes a NaN for itself.
            if any(repr(getattr(result, name)) != repr(getattr(wanted, name)) for name in attributes):
                # A result that declares both type and shape inherits no quantization.
                groups = list(_ASPECTS) if fields == ("quant",) and not wanted.quant else [fields]
                if sum(self._put_back(result, group) for group in groups):
                    return True
        return False

    def forget(self, index: int) -> None:
        """Undo what inference gave the results of an operation, so that it can start over."""
        for result in filter(None, self.draft.graph.operators[index].outputs):
            if result in self.draft.unshaped:
                result.shape, result.shape_signature, result.has_rank = (), (), self.originals[result][0].has_rank
            if not self.draft.declared[result][1].HasField("quant"):
                result.quant = None

    def _put_back(self, result: Tensor, fields: tuple[str, ...]) -> bool:
        if (result, fields) in self.restored:
            return False
        self.restored.add((result, fields))
        (wanted, original), operand = self.originals[result], self.draft.declared[result][1]
        stated = {field.name: value for field, value in original.ListFields() if field.name in fields}
        for field in fields:
            operand.ClearField(field)
        operand.MergeFrom(type(operand)(**stated))
        for name in _ASPECTS[fields]:
            setattr(result, name, getattr(wanted, name))
        if "type" in fields:
            self.draft.untyped.discard(result)
        if "shape" in fields:
            self.draft.unshaped.discard(result)
        return True


def _drop_bare_results(graph: Any) -> None:
    """Undeclared results come last, in the order of their operations; those that already do need no entry."""
    order = {
        name: n for n, name in enumerate(dict.fromkeys(h for operation in graph.operation for h in operation.output))
    }
    kept, following = len(graph.operand), len(order)
    while (
        kept
        and len((last := graph.operand[kept - 1]).ListFields()) == 1
        and order.get(last.name, following) < following
    ):
        kept, following = kept - 1, order[last.name]
    del graph.operand[kept:]


def _outline(model: Model) -> list[object]:
    tensors = model.tensors()
    return [
        *((t.name, t.type, t.shape, t.shape_signature, t.has_rank, repr(t.quant and t.quant[:5])) for t in tensors),
        *((len(operator.inputs), operator.table_fields()) for operator in model.operators()),
    ]
