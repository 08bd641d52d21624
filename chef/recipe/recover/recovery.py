"""A Model to a Recipe that builds it again."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from chef.errors import ChefError, quoted, suggest
from chef.files import Bytes
from chef.formats.tflite.writer import BUFFER_LOCATION
from chef.model import Buffer, Model, Operator, Subgraph, Tensor
from chef.model.collector import paused_collector
from chef.ops.registry import chef_of
from chef.recipe.contents.data import FORMAT_VERSION
from chef.recipe.contents.operations import states_own_payload
from chef.recipe.recipe import Recipe
from chef.recipe.recover.handles import choose_handles
from chef.recipe.recover.operands import Handles, describe, listed_values
from chef.recipe.recover.operations import describe_operator, name_op
from chef.schemas import messages

if TYPE_CHECKING:
    from chef.recipe.recover.random_weights import Filler

WEIGHTS = ("keep", "random")
_LONGEST_BLOB = 512  # bytes that stay in the recipe
_LONGEST_TENSOR = 32


def recover_recipe(model: Model, weights: str = "keep", brief: bool = False) -> Recipe:
    if weights not in WEIGHTS:
        raise ChefError(f'weights cannot be "{weights}"{suggest(str(weights), WEIGHTS)}')
    with paused_collector():
        stand_ins: dict[Tensor, Filler] = {}
        if weights == "random":
            from chef.recipe.recover.random_weights import with_stand_ins

            model, stand_ins = with_stand_ins(model)
        recipe = spelled_out(model, [choose_handles(graph) for graph in model.subgraphs], stand_ins)
        if brief:
            from chef.recipe.recover.brief import abridge

            abridge(recipe, model)
        else:
            _move_to_every_operand(recipe, "type")
        if weights == "random":
            from chef.recipe.writing import inline_files

            inline_files(recipe)
    return recipe


def spelled_out(model: Model, handles: Sequence[Handles], stand_ins: "Mapping[Tensor, Filler]") -> Recipe:
    """With an operand for each tensor, in the model's order. `handles` are by graph."""
    with _naming("the model"):
        recipe = _Recovery(model, handles, stand_ins).recipe
    _move_to_every_operand(recipe, "has_rank", unless=True)
    return recipe


@contextmanager
def _naming(what: str) -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError as error:
        raise ChefError(
            f"{what}: {quoted(error.object)} is not UTF-8, which only a tensor's name need not be"
        ) from None
    except ChefError as error:
        raise ChefError(str(error) if what == "the model" else f"{what}: {error}") from None


def _move_to_every_operand(recipe: Recipe, field: str, unless: object = None) -> None:
    """The commonest value of a field; `unless` is one that goes without saying."""
    operands = [operand for _, graph in recipe.graphs() for operand in graph.operand]
    for commonest, _ in Counter(getattr(operand, field) for operand in operands).most_common(1):
        if commonest is not unless:
            setattr(recipe.message.every_operand, field, commonest)
        for operand in operands:
            if getattr(operand, field) == commonest:
                operand.ClearField(field)


class _Recovery:
    def __init__(self, model: Model, handles: Sequence[Handles], stand_ins: "Mapping[Tensor, Filler]") -> None:
        self.model, self.handles, self.stand_ins = model, handles, stand_ins
        # Warnings only, so that a later and stricter release still builds it.
        self.message = messages.ModelRecipe(version=FORMAT_VERSION, defaults="INFERRED", check="WARN")
        self.recipe = Recipe(self.message)
        self.recipe.folder, self.recipe.external_files = model.folder or self.recipe.folder, model.external_files
        self.users = Counter(model.buffers())
        self.labels: dict[Buffer, str] = {}
        for buffer in model.numbered_buffers:
            self.labels[buffer] = f"buffer_{buffer.number}"
            self._fill_blob(self.message.buffers.add(name=self.labels[buffer], number=buffer.number), buffer.data)
        for number, graph in enumerate(model.subgraphs):
            self._add_graph(graph, self.message.graph.add() if number else self.message, handles[number])
        self._add_parts()

    def _add_graph(self, graph: Subgraph, target: "messages.ModelRecipe | messages.Graph", handles: Handles) -> None:
        if graph.name != "main" or target is not self.message:
            target.name = graph.name
        if graph.debug_metadata_index != -1:
            target.debug_metadata_index = graph.debug_metadata_index
        for side, tensors in (("input", graph.inputs), ("output", graph.outputs)):
            getattr(target, side).extend(handles[tensor] for tensor in tensors)
            if not tensors:
                setattr(target, f"no_{side}s", True)
        for tensor in graph.tensors:
            with _naming(f"tensor {quoted(tensor.name)}"):
                describe(tensor, operand := target.operand.add(), handles)
            self._add_data(tensor, operand)
        for index, operator in enumerate(graph.operators):
            with _naming(f"operator {index} ({operator.code})"):
                describe_operator(operator, operation := target.operation.add(), self.model, handles)
            is_described = operation.WhichOneof("payload") or states_own_payload(operation, chef_of(operator))
            if len(operator.custom_options) and not is_described:
                self._fill_blob(operation.custom_options, operator.custom_options)

    def _add_data(self, tensor: Tensor, operand: "messages.Operand") -> None:
        filler = operand.filler
        data = self._share(tensor.buffer, operand)
        if listed := self.stand_ins.get(tensor) or (data and listed_values(tensor, len(data))):
            filler.tag = listed[0]
            filler.arg.extend(listed[1])
        elif data and len(data) <= _LONGEST_TENSOR:
            filler.tag, filler.data = "bytes", bytes(data)
        elif data:
            filler.tag, filler.file.path = "file", self._hold(data)

    def _share(self, buffer: Buffer | None, user: "messages.Operand | messages.Blob") -> Bytes | None:
        """Label the buffer if others use it too. Gives its data to the first user alone."""
        if buffer is None or not len(buffer.data):
            return None
        first = buffer not in self.labels
        if self.users[buffer] > 1 or not first:
            user.buffer = self.labels.setdefault(buffer, f"shared_{len(self.labels)}")
        return buffer.data if first else None

    def _hold(self, data: Bytes) -> str:
        path = f"weights {len(self.recipe.held)}"
        self.recipe.held[path] = data
        return path

    def _fill_blob(self, blob: "messages.Blob", data: Bytes | None) -> None:
        if data is not None and len(data) > _LONGEST_BLOB:
            blob.file.path = self._hold(data)
        elif data is not None:
            blob.data = bytes(data)

    def _add_parts(self) -> None:
        model, message = self.model, self.message
        stated = {
            "description": model.description,
            "schema_version": model.version,
            "ext_offset": model.offset_layout,
            "no_graph": not model.subgraphs,
            "no_buffer_location": model.offset_layout and BUFFER_LOCATION not in dict(model.metadata),
        }
        for field, value in stated.items():
            if value != getattr(message, field):
                setattr(message, field, value)
        for signature in model.signatures:
            entry, handles = message.signature_def.add(signature_key=signature.key), self.handles[signature.subgraph]
            entry.subgraph_index = signature.subgraph
            for side in ("inputs", "outputs"):
                for name, tensor in getattr(signature, side):
                    getattr(entry, side).add(name=name, tensor=handles[tensor])
            if signature.deprecated_tag:
                entry.deprecated_tag = signature.deprecated_tag
        for name, buffer in model.metadata:
            self._fill_blob(blob := message.metadata.add(name=name), self._share(buffer, blob))
        for buffer in model.metadata_buffers:
            self._fill_blob(blob := message.metadata_buffers.add(), self._share(buffer, blob))
        for name, content in model.associated_files:
            self._fill_blob(message.associated_files.add(name=name), content)
        self._fill_blob(message.trailer, model.trailer or None)
        if model.trailer_offset is not None:
            message.trailer_offset = model.trailer_offset
        for code, custom_code, version in model.unused_opcodes:
            name_op(Operator(code, [], [], version=version, custom_code=custom_code), message.unused_opcodes.add())
        message.external_buffer_groups.extend(model.external_buffer_groups)
        for external in model.external_buffers:
            message.external_buffers.add(**{name: value for name, value in external._asdict().items() if value})
