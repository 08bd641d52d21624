"""Operations to operators, and the ends of the graph that they form."""

from chef.errors import OpError, quoted
from chef.model import Operator, Tensor
from chef.ops import registry
from chef.ops.base import OpChef
from chef.recipe.contents.operations import (
    OptionsContext,
    chef_named,
    custom_code,
    is_options_field,
    option_fields,
    options_field,
)
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.buffers import Buffers
from chef.recipe.cook.draft import Draft
from chef.schemas import messages


def add_results(draft: Draft, defaults: "messages.OperandDefaults") -> None:
    """A tensor for each result that the recipe does not declare."""
    for operation in draft.message.operation:
        for handle in operation.output:
            if handle and handle not in draft.tensors:
                tensor = draft.add(Tensor(handle, has_rank=defaults.has_rank or not defaults.HasField("has_rank")))
                draft.untyped.add(tensor)
                draft.unshaped.add(tensor)


def build_operator(
    draft: Draft, path: FieldPath, operation: "messages.Operation", buffers: Buffers, tflchef: bool
) -> Operator:
    findings = draft.findings
    with findings.at((*path, "type")):
        chef = chef_named(operation)
    operator = Operator(
        chef.code,
        [draft.find(name, (*path, "input", n), chef.role(n).name) for n, name in enumerate(operation.input)],
        [draft.find(name, (*path, "output", n), "output") for n, name in enumerate(operation.output)],
        version=operation.version if operation.HasField("version") else None,
        custom_code="" if tflchef and chef.code != "CUSTOM" else custom_code(operation, chef),
        intermediates=tuple(
            draft.find(name, (*path, "intermediates", n), "intermediate")
            for n, name in enumerate(operation.intermediates)
        ),
        mutating_variable_inputs=tuple(operation.mutating_variable_inputs),
        debug_metadata_index=operation.debug_metadata_index,
        custom_options_outside=operation.large_custom_options,
        name=operation.name,
        layout=operation.layout.upper() or "NHWC",
    )
    if operator.layout not in ("NHWC", "NCHW"):
        raise findings.error((*path, "layout"), f"the layout is NHWC or NCHW, not {quoted(operation.layout)}")
    if operator.layout == "NCHW" and not chef.images:
        raise findings.error((*path, "layout"), "it works on no images, and so has no layout")
    if operation.HasField("custom_options"):
        operator.custom_options = buffers.data((*path, "custom_options"), operation.custom_options)
    with findings.at(path):
        try:
            chef.build(OptionsContext(chef, operation, operator, tflchef))
        except OpError as error:
            raise findings.error(culprit(path, chef, operator, error), str(error)) from None
    if operator.code == "CUSTOM" and registry.custom_chef(operator.custom_code) is not chef:
        advice = f"write `type: {chef.name}` for the form that {chef.name} reads"
        findings.warn((*path, "type"), f"under the type Custom its options become a FlexBuffers map; {advice}")
    _check_foreign_options(draft, path, operation, chef, operator, tflchef)
    return operator


def add_ends(draft: Draft, tflchef: bool) -> None:
    """The graph's inputs and outputs: those stated, or else what no operation gives, and what none reads."""
    graph, message = draft.graph, draft.message
    graph.inputs = [draft.find(name, (*draft.path, "input", n), "input") for n, name in enumerate(message.input)]
    graph.outputs = [draft.find(name, (*draft.path, "output", n), "output") for n, name in enumerate(message.output)]
    if tflchef:
        return
    consumed = {tensor for operator in graph.operators for tensor in operator.inputs}
    produced = dict.fromkeys(tensor for operator in graph.operators for tensor in operator.outputs if tensor)
    if not (message.output or message.no_outputs):
        graph.outputs = [tensor for tensor in produced if tensor not in consumed]
    if not (message.input or message.no_inputs):
        used = consumed.union(graph.outputs)
        if draft.path:  # a caller passes all its arguments, also those that this graph passes over
            used |= set(graph.tensors) - {tensor for operator in graph.operators for tensor in operator.intermediates}
        fed = (tensor for tensor in graph.tensors if tensor in used and tensor not in produced)
        graph.inputs = [tensor for tensor in fed if not (draft.has_data(tensor) or tensor.is_variable)]


def culprit(path: FieldPath, chef: OpChef, operator: Operator, error: OpError) -> FieldPath:
    """The part of an operation that an error is about."""
    if error.operand is not None:
        return (
            *path,
            "input",
            chef.positions.get(error.operand, 0) if isinstance(error.operand, str) else error.operand,
        )
    if error.option is None:
        return path
    if chef.code == "CUSTOM" or chef.recipe_only:
        return (*path, "json_options", error.option)
    holder = options_field(chef.name, operator.options_table)
    field = option_fields(operator.options_table).get(error.option) if holder else None
    return (*path, holder.name, field.name) if holder and field else path


def _check_foreign_options(
    draft: Draft, path: FieldPath, operation: "messages.Operation", chef: OpChef, operator: Operator, tflchef: bool
) -> None:
    if tflchef and chef.code == "CUSTOM":
        return  # tflchef's custom ops each read a field of their choice
    own = options_field(chef.name, operator.options_table)
    for field, value in operation.ListFields():
        if is_options_field(field) and field != own and value.ByteSize():
            advice = f"; its own field is {own.name}" if own else ""
            draft.findings.wrong((*path, field.name), f"{field.name} is for another op, and has no effect{advice}")
