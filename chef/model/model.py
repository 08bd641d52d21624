"""Model: what users hold. It stands above the writer, which needs only its data."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from chef import file_kinds
from chef.errors import count, printable, quoted
from chef.files import PathLike
from chef.model.graph import ModelData, Operator
from chef.model.tensor import Tensor

_LINES_PRINTED = 20
_NAME_WIDTH = 24


class Model(ModelData):
    """A .tflite in memory."""

    __slots__ = ()

    def copy(self) -> "Model":
        """A model with its own graphs, operators and tensors, over the same buffers."""
        twins: dict[Tensor | None, Any] = {None: None}

        def twin(tensor: Tensor | None) -> Any:
            if tensor not in twins and tensor is not None:
                new = twins[tensor] = tensor.like()
                if new.quant and (blocks := new.quant.blocks):
                    blocks = blocks._replace(scales=twin(blocks.scales), zero_points=twin(blocks.zero_points))
                    new.quant = new.quant._replace(blocks=blocks)
            return twins[tensor]

        def copy_operator(old: Operator) -> Operator:
            return replace(
                old,
                inputs=[*map(twin, old.inputs)],
                outputs=[*map(twin, old.outputs)],
                intermediates=tuple(map(twin, old.intermediates)),
                options=None if old.options is None else dict(old.options),
                epilogue=old.epilogue and copy_operator(old.epilogue),
            )

        other = replace(self)
        for name in self.__dataclass_fields__:
            if isinstance(value := getattr(self, name), list):
                setattr(other, name, list(value))
        other.subgraphs = [
            replace(
                graph,
                tensors=[*map(twin, graph.tensors)],
                operators=[*map(copy_operator, graph.operators)],
                inputs=[*map(twin, graph.inputs)],
                outputs=[*map(twin, graph.outputs)],
            )
            for graph in self.subgraphs
        ]
        other.signatures = [
            signature._replace(
                inputs=tuple((name, twin(tensor)) for name, tensor in signature.inputs),
                outputs=tuple((name, twin(tensor)) for name, tensor in signature.outputs),
            )
            for signature in self.signatures
        ]
        return other

    def save(self, path: PathLike) -> None:
        """Write a .tflite, and the files of its external buffers. If that fails, a model at `path` stays whole."""
        from chef.formats.tflite.writer import write_model

        file_kinds.require_replaceable(path, file_kinds.MODEL)
        write_model(self, Path(path))

    def __bytes__(self) -> bytes:
        from chef.formats.tflite.writer import serialize

        return b"".join(serialize(self))

    def __repr__(self) -> str:
        operators = sum(len(graph.operators) for graph in self.subgraphs)
        lines = [f"Model: {count(operators, 'operator')}, {count(self.weight_bytes(), 'byte')} of weights"]
        for number, graph in enumerate(self.subgraphs[:_LINES_PRINTED]):
            lines.append(f'  graph {number} "{graph.name}": {_brief(graph.inputs)} -> {_brief(graph.outputs)}')
            for place, operator in enumerate(graph.operators[:_LINES_PRINTED]):
                operands = ", ".join(
                    quoted(tensor.name, _NAME_WIDTH) if tensor else "null" for tensor in operator.inputs
                )
                call = f"{operator.custom_code or operator.code}({operands})"
                lines.append(f"    {place}: {call} -> {_brief(operator.outputs)}")
            if len(graph.operators) > _LINES_PRINTED:
                lines.append(f"    ... and {count(len(graph.operators) - _LINES_PRINTED, 'more operator')}")
        if len(self.subgraphs) > _LINES_PRINTED:
            lines.append(f"  ... and {count(len(self.subgraphs) - _LINES_PRINTED, 'more graph')}")
        for signature in self.signatures:
            inputs, outputs = (", ".join(name for name, _ in side) for side in (signature.inputs, signature.outputs))
            lines.append(f'  signature "{signature.key}": {inputs} -> {outputs}')
        return "\n".join(map(printable, lines))


def _brief(tensors: list[Tensor | None]) -> str:
    typed = (f"{quoted(t.name, _NAME_WIDTH)} {t.type}{list(t.shape)}" if t else "null" for t in tensors)
    return ", ".join(typed) or "nothing"
