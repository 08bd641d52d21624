"""Without what a model holds beside its computation: signatures, metadata, unused graphs, and ways of storing."""

from collections.abc import Iterator

from chef.analysis.rules import lowest_version
from chef.fuzzing.reducing.editing import Edit
from chef.fuzzing.reducing.search import Search, Step
from chef.fuzzing.specimen import Specimen
from chef.model import Buffer, Model, Quantization, Tensor
from chef.model.types import Array
from chef.passes.graphs import keep_graphs, reached_graphs
from chef.runtime.machine import ModelMachine


def drop_extras(search: Search) -> None:
    search.exhaust(lambda specimen: _steps(specimen, search.values))


def _steps(specimen: Specimen, values: dict[Tensor, Array]) -> Iterator[Step]:
    ways = [_drop_signatures, _drop_metadata, _drop_unused_graphs, _store_plainly, _drop_ranges, _lower_versions]
    steps = [*(Step(way, way) for way in ways), Step("shapes", _fix_shapes, (values,))]
    steps.append(Step("inputs", _freeze_inputs, (values,)))
    yield Step("all", _take_all, (steps,))
    yield from steps
    for name, _ in specimen.model.metadata:
        yield Step(("metadata", name), _drop_entry, (name,))
    for number, tensor in enumerate(specimen.model.tensors()):
        if tensor.sparsity:
            yield Step(("dense", number), _make_dense, (tensor,))


def _take_all(edit: Edit, steps: list[Step]) -> None:
    for step in steps:
        step.make(edit, *step.arguments)


def _drop_signatures(edit: Edit) -> None:
    edit.model.signatures = []


def _drop_metadata(edit: Edit) -> None:
    model = edit.model
    files = {name: getattr(model, name) for name in ("external_buffers", "external_buffer_groups", "external_files")}
    edit.model = Model(model.subgraphs, model.signatures, folder=model.folder, **files)
    for graph in model.subgraphs:
        graph.debug_metadata_index = -1
        for operator in graph.operators:
            operator.debug_metadata_index, operator.custom_options_outside = -1, False
            operator.mutating_variable_inputs = ()


def _drop_entry(edit: Edit, name: str) -> None:
    edit.model.metadata = [entry for entry in edit.model.metadata if entry.name != name]


def _drop_unused_graphs(edit: Edit) -> None:
    keep_graphs(edit.model, reached_graphs(edit.model, edit.model.entry_graphs()))


def _store_plainly(edit: Edit) -> None:
    """Each constant in a buffer of its own, in the model."""
    model = edit.model
    machine = ModelMachine(model, "litert", 0)
    for tensor in model.tensors():
        if tensor.external_buffer:
            tensor.buffer, tensor.external_buffer = machine.constant(tensor)[0].buffer, 0
        tensor.buffer = Buffer(tensor.buffer.data) if tensor.buffer and len(tensor.buffer.data) else None
    model.external_buffers, model.external_buffer_groups, model.external_files = [], [], {}
    edit.keep_as_valid()


def _drop_ranges(edit: Edit) -> None:
    for tensor in edit.model.tensors():
        if quant := tensor.quant:
            plain = quant._replace(
                min=(), max=(), quantized_dimension=quant.quantized_dimension * (len(quant.scale) > 1)
            )
            tensor.quant = None if plain == Quantization() or tensor.type.is_float else plain
    edit.keep_as_valid()


def _lower_versions(edit: Edit) -> None:
    for operator in edit.model.operators():
        operator.version = lowest_version(operator, edit.model)


def _fix_shapes(edit: Edit, values: dict[Tensor, Array]) -> None:
    """Each tensor declares the shape that it has."""
    for tensor in edit.model.tensors():
        if (flowing := values.get(edit.original[tensor])) is not None and not tensor.type.is_opaque:
            tensor.shape = flowing.shape
        if values or tensor.shape:
            tensor.shape_signature, tensor.has_rank = (), True
    edit.keep_as_valid()


def _freeze_inputs(edit: Edit, values: dict[Tensor, Array]) -> None:
    """Seeded values would change along with names and shapes."""
    for tensor in filter(None, edit.graph.inputs):
        if tensor not in edit.inputs and not tensor.type.is_opaque and edit.original[tensor] in values:
            edit.inputs[tensor] = values[edit.original[tensor]]


def _make_dense(edit: Edit, tensor: Tensor) -> None:
    edit.twin[tensor].sparsity = None
    edit.store(edit.twin[tensor], tensor.values())
