"""One model on its way to another precision."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from chef.analysis import rules
from chef.errors import ChefError
from chef.model import Buffer, Model, Operator, Tensor
from chef.model.packing import pack
from chef.model.types import FLOAT32, Array
from chef.ops.base import Node
from chef.ops.encodings import PRECISIONS
from chef.ops.registry import chef_of
from chef.passes.engine.editor import GraphEditor
from chef.passes.precision.parameters import Stated
from chef.passes.precision.stored import Stored, by_role


class Remark(NamedTuple):
    subject: Operator | Tensor
    text: str


class Refusal(ChefError):
    def __init__(self, subject: Operator | Tensor | None, text: str) -> None:
        super().__init__(text)
        self.subject = subject


@contextmanager
def about(subject: Node | Tensor) -> Iterator[None]:
    """Errors within are refusals of it."""
    try:
        yield
    except ChefError as error:
        raise Refusal(subject.operator if isinstance(subject, Node) else subject, str(error)) from None


class Conversion:
    """Each use of a constant gets its own copy, since two ops may want it stored differently. `finish` joins them."""

    def __init__(self, model: Model, precision: str, stated: Mapping[Tensor, Stated], stored: Stored) -> None:
        self.model, self.precision, self.kind = model, precision, PRECISIONS[precision]
        self.remarks: list[Remark] = []
        self._stated, self.stored = stated, stored
        self._originals: dict[Tensor, Tensor] = {}
        self._buffers: dict[tuple[object, ...], Buffer] = {}
        self.editors = [GraphEditor(model, number) for number in range(len(model.subgraphs))]
        for editor in self.editors:
            self._copy_shared_constants(editor)
        self.work_on(model.operators())
        self.reals = self._real_tensors()

    def work_on(self, operators: Iterable[Operator]) -> None:
        self.ops = [rules.bind(operator, self.model) for operator in operators]
        for op in self.ops:
            op.memo = self.ops[0].memo

    def _copy_shared_constants(self, editor: GraphEditor) -> None:
        used = set(editor.exposed)
        for operator in editor.subgraph.operators:
            for position, tensor in enumerate(operator.inputs):
                if tensor and tensor.type == FLOAT32 and editor.is_constant(tensor):
                    if tensor in used:
                        copy = operator.inputs[position] = tensor.like()
                        self._originals[copy] = tensor
                    used.add(tensor)

    def _real_tensors(self) -> dict[Tensor, None]:
        """The float32 tensors, but for those that only steer ops."""
        uses = [use for op in self.ops for use in by_role(op.operator)]
        settings = {tensor for tensor, kind in uses if kind == "setting"}
        settings.difference_update((t for t, kind in uses if kind != "setting"), *(op.results for op in self.ops))
        tensors = [*self.model.tensors(), *self._originals]
        return dict.fromkeys(t for t in tensors if t.type == FLOAT32 and t not in settings)

    def original(self, tensor: Tensor) -> Tensor:
        return self._originals.get(tensor, tensor)

    def stated(self, tensor: Tensor) -> Stated:
        if (form := self.kept(tensor)) and (quant := form.quant):
            return Stated(form.type, quant.scale, quant.zero_point, quant.min or None, quant.max or None)
        return self._stated.get(self.original(tensor), Stated())

    def form(self, tensor: Tensor) -> Tensor | None:
        """The tensor as it was stored, if it was quantized."""
        return self.stored.quantized(self.original(tensor))

    def kept(self, tensor: Tensor) -> Tensor | None:
        """The same, if it stays so."""
        return self.form(tensor) if self.original(tensor) in self.stored.kept else None

    def meets_reals(self, op: Node) -> bool:
        return any(tensor in self.reals for tensor in op.operator.tensors())

    def lacks_form(self, op: Node) -> bool:
        has_form = self.precision in op.chef.precisions or op.operator in self.stored.converters
        return not has_form and any(t in self.reals and not self.kept(t) for t in op.operator.tensors())

    def require_forms(self) -> None:
        """Of every op that meets real numbers."""
        for op in self.ops:
            if self.lacks_form(op):
                raise self.no_form(op)
            with about(op):
                rules.check_counts(op)
        if not self.reals:
            raise self.nothing_to_change("real numbers")

    def no_form(self, op: Node) -> Refusal:
        forms = ", ".join(op.chef.precisions)
        return Refusal(op.operator, f"{op.chef.name} has no {self.precision} form; it has {forms}")

    def nothing_to_change(self, wanted: str) -> Refusal:
        if self.ops and not any(self.precision in op.chef.precisions for op in self.ops):
            return self.no_form(self.ops[0])
        return Refusal(None, f"the precision {self.precision} needs {wanted}, and the model has none")

    def add_intermediates(self) -> None:
        for editor in self.editors:
            for operator in editor.subgraph.operators:
                if (result := next(filter(None, operator.outputs), None)) in self.reals and not operator.intermediates:
                    names = (editor.fresh_name(f"{result.name}.{name}") for name in chef_of(operator).intermediates)
                    added = [Tensor(name, shape=(0,)) for name in names]
                    operator.intermediates = tuple(added)
                    editor.subgraph.tensors += added
                    self.reals |= dict.fromkeys(added)

    def store(self, tensor: Tensor, values: Array) -> None:
        """Give a constant that has its new type these dense values. Buffers stay shared where they come out alike."""
        key = (tensor.buffer, tensor.shape, tensor.type, tensor.quant)
        if key not in self._buffers:
            kept = values.ravel()[tensor.sparsity.positions(tensor.shape, values.nbytes)] if tensor.sparsity else values
            self._buffers[key] = Buffer(pack(kept, tensor.type))
        tensor.buffer = self._buffers[key]

    def finish(self) -> None:
        for editor in self.editors:
            forms: dict[tuple[Tensor, Buffer | None], Tensor] = {}
            for operator in editor.subgraph.operators:
                for position, copy in enumerate(operator.inputs):
                    if copy and (original := self._originals.get(copy)):
                        forms.setdefault((original, original.buffer), original)
                        operator.inputs[position] = forms.setdefault((original, copy.buffer), copy)
            for tensor in forms.values():
                if tensor in self._originals:
                    tensor.name = editor.fresh_name(tensor.name)
                    editor.subgraph.tensors.append(tensor)
