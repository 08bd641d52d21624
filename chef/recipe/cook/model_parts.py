"""What a model holds besides its graphs: signatures, metadata, and what is appended or kept outside."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from chef import limits
from chef.errors import count, quoted
from chef.formats.tflite import external
from chef.formats.tflite.appendix import is_member_name
from chef.formats.tflite.writer import mark_offset_layout, serialize
from chef.model import ExternalBuffer, Metadata, Model, Opcode, Signature, Tensor
from chef.recipe.contents.operations import chef_named, custom_code
from chef.recipe.contents.source import FieldPath
from chef.recipe.cook.buffers import Buffers
from chef.recipe.cook.draft import Draft
from chef.recipe.cook.findings import Findings
from chef.schemas import messages


def add_parts(model: Model, recipe: "messages.ModelRecipe", drafts: Sequence[Draft], buffers: Buffers) -> None:
    findings = buffers.findings
    model.description, model.version, model.offset_layout = recipe.description, recipe.schema_version, recipe.ext_offset
    ends_of = cache(lambda draft, side: set(getattr(draft.graph, side)))
    for index, signature in enumerate(recipe.signature_def):
        path: FieldPath = ("signature_def", index)
        if signature.subgraph_index >= len(drafts):
            text = f"there is no graph {signature.subgraph_index}; the model has {count(len(drafts), 'graph')}"
            raise findings.error((*path, "subgraph_index"), text)
        model.signatures.append(_signature(path, signature, drafts[signature.subgraph_index], ends_of))
    numbers = set()
    for index, blob in enumerate(recipe.buffers):
        if (buffer := buffers.blob(("buffers", index), blob, blob.name)) and blob.HasField("number"):
            if blob.number in numbers:
                raise findings.error(("buffers", index, "number"), f"two buffers have the number {blob.number}")
            if blob.number > limits.BUFFER_NUMBER:
                error = limits.exceeded("buffer number", limits.BUFFER_NUMBER, f"buffer {blob.number:,}")
                raise findings.error(("buffers", index, "number"), str(error))
            numbers.add(blob.number)
            buffer.number = blob.number
            model.numbered_buffers.append(buffer)
    model.metadata = [
        Metadata(blob.name, buffers.blob(("metadata", n), blob)) for n, blob in enumerate(recipe.metadata)
    ]
    if recipe.ext_offset and recipe.defaults == recipe.INFERRED and not recipe.no_buffer_location:
        model.metadata = mark_offset_layout(model.metadata)
    model.metadata_buffers = [
        buffers.blob(("metadata_buffers", n), blob) for n, blob in enumerate(recipe.metadata_buffers)
    ]
    model.associated_files = [
        (blob.name, buffers.data(("associated_files", n), blob)) for n, blob in enumerate(recipe.associated_files)
    ]
    model.trailer = buffers.data(("trailer",), recipe.trailer)
    model.trailer_offset = recipe.trailer_offset if recipe.HasField("trailer_offset") else None
    for index, opcode in enumerate(recipe.unused_opcodes):
        with findings.at(("unused_opcodes", index)):
            chef = chef_named(opcode)
        model.unused_opcodes.append(Opcode(chef.code, custom_code(opcode, chef), opcode.version))
    model.external_buffer_groups = list(recipe.external_buffer_groups)
    model.external_buffers = [
        ExternalBuffer(entry.id, entry.group, entry.offset, entry.length, entry.packing)
        for entry in recipe.external_buffers
    ]
    model.external_files = external.read_files(external.file_names(model), model.folder, findings.recipe.external_files)


def require_writable(model: Model, findings: Findings) -> None:
    """The writer's refusals, while they can still point into the recipe."""
    for index, (name, _) in enumerate(model.associated_files):
        if not is_member_name(name):
            raise findings.error(("associated_files", index), f"{quoted(name)} cannot be the name of a file in a zip")
    if model.trailer_offset is not None:
        with findings.at(("trailer_offset",)):
            serialize(model)


def _signature(
    path: FieldPath, signature: "messages.SignatureDef", draft: Draft, ends_of: Callable[[Draft, str], set[Tensor]]
) -> Signature:
    graph, findings, title = draft.graph, draft.findings, f"signature {quoted(signature.signature_key)}"

    def ends(side: str, entries: "Iterable[messages.TensorMap]") -> Iterable[tuple[str, Tensor]]:
        allowed = ends_of(draft, side)
        for index, entry in enumerate(entries):
            at = (*path, side, index, "tensor")
            tensor = draft.find(entry.tensor, at, f"{title}: {side[:-1]}")
            if tensor is None and entry.tensor_index >= len(graph.tensors):
                raise findings.error(at, f"{title}: its graph has no tensor {entry.tensor_index}")
            if (tensor := tensor or graph.tensors[entry.tensor_index]) not in allowed:
                findings.warn(at, f"{title}: {quoted(tensor.name)} is not among the {side} of its graph")
            yield entry.name, tensor

    inputs, outputs = tuple(ends("inputs", signature.inputs)), tuple(ends("outputs", signature.outputs))
    return Signature(signature.signature_key, signature.subgraph_index, inputs, outputs, signature.deprecated_tag)
