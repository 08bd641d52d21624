"""A graph's inputs and outputs, and the checks that every value exists before it is used."""

from chef.errors import quoted
from chef.model.tensor import Tensor
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.draft import Draft


def connect(draft: Draft, tflchef: bool) -> None:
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


def check_dataflow(draft: Draft, tflchef: bool) -> None:
    graph, findings = draft.graph, draft.findings
    producers: dict[Tensor | None, int] = {}
    for index, operator in reversed(list(enumerate(graph.operators))):
        producers |= dict.fromkeys(operator.outputs, index)
    fed = set(graph.inputs)

    def require_values(tensor: Tensor | None, path: FieldPath, step: int) -> None:
        if tensor is None or tensor in fed or tensor.is_variable or draft.has_data(tensor):
            return
        if tensor not in producers and tensor.size and not tensor.type.is_opaque:
            reason = "it is no input of the graph, has no filler, and nothing produces it"
            findings.wrong(path, f"{quoted(tensor.name)} has no values: {reason}")
        elif producers.get(tensor, -1) >= step:
            findings.wrong(path, f"{quoted(tensor.name)} is used before operation {producers[tensor]} produces it")

    for index, operator in enumerate(graph.operators):
        path = (*draft.path, "operation", index)
        for position, tensor in enumerate(operator.inputs):
            require_values(tensor, (*path, "input", position), index)
        for position, tensor in enumerate(operator.outputs):
            if tensor is None or tensor.is_variable:
                continue
            if producers[tensor] != index or (len(operator.outputs) < 64 and tensor in operator.outputs[:position]):
                clash = f"is also a result of operation {producers[tensor]}"
            else:
                clash = (
                    "is an input of the graph" if tensor in fed else "has a filler" if draft.has_data(tensor) else ""
                )
            if clash:
                findings.wrong((*path, "output", position), f"its result {quoted(tensor.name)} {clash}")
    for position, tensor in enumerate(graph.outputs):
        require_values(tensor, (*draft.path, "output", position), len(graph.operators))
    for side, tensors in (("input", graph.inputs), ("output", graph.outputs if tflchef else [])):
        for position, tensor in enumerate(tensors):
            if tensor and draft.has_data(tensor):
                report = findings.wrong if tflchef else findings.warn
                report(
                    (*draft.path, side, position), f"{quoted(tensor.name)} has a filler, and is an {side} of the graph"
                )


def warn_of_unused(draft: Draft) -> None:
    graph = draft.graph
    used = {*graph.inputs, *graph.outputs, *(tensor for operator in graph.operators for tensor in operator.tensors())}
    for tensor in graph.tensors:
        if tensor.quant and (blocks := tensor.quant.blocks):
            used |= {blocks.scales, blocks.zero_points}
    for tensor, (path, _) in draft.declared.items():
        if tensor not in used:
            draft.findings.warn(path, "nothing uses it", "unused")
