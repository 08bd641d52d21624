"""A model's operators one by one, each fed with the tensors that really reach it."""

import re
from collections.abc import Mapping, Sequence

from chef.inspection.extraction import Cutter
from chef.model.tensor import Tensor
from chef.model.types import Array, TensorType
from chef.ops.registry import chef_of
from chef.runtime.interface import interface
from chef.testing.fixtures import Fixture, graph_of, remade, traces


class Layers:
    """`runs` has the inputs and results of each sample; by default, those of chef's runtime.

    An operator that has no result with values, or only unpacks weights, is no layer: it comes along with those that
    need it. Delegates fold the latter into their consumers, and cannot give their results.
    """

    def __init__(self, whole: Fixture, runs: Sequence[Mapping[Tensor, Array]] | None = None) -> None:
        self._whole = whole
        self.runs = runs or traces(remade(whole, intermediates=True))
        self._cutter = Cutter(whole.model, interface(whole.model, whole.signature).graph)
        self._operators = graph_of(whole).operators
        weights = self._cutter.unpacked.difference(graph_of(whole).outputs)
        cuts = ((number, self._cutter.around([number])) for number in range(len(self._operators)))
        self.cuts = {number: cut for number, cut in cuts if not weights.issuperset(cut.outputs)}

    def name(self, number: int) -> str:
        op = re.sub(r"\W", "_", chef_of(self._operators[number]).name, flags=re.ASCII)
        return f"{self._whole.name}-{number:0{len(str(len(self._operators) - 1))}}-{op}"

    def fixture(self, number: int) -> Fixture:
        cut = self.cuts[number]
        model = self._cutter.model_of(cut)
        model.signatures = []
        graph = model.subgraphs[0]
        # The whole model may declare other sizes and types than those that flow.
        for whole, own in zip([*cut.inputs, *cut.outputs], [*graph.inputs, *graph.outputs]):
            shapes = [run[whole].shape for run in self.runs]
            if own and (dtype := self.runs[0][whole].dtype) != own.type.dtype:
                own.type = TensorType.of(dtype) or own.type
            if own and set(shapes) != {own.shape}:
                own.shape = shapes[0]
                own.shape_signature = (-1,) * own.rank if len(set(shapes)) > 1 else ()
        given = [[run[tensor] for tensor in cut.inputs] for run in self.runs]
        return remade(self._whole, name=self.name(number), model=model, given=given, signature=None)

    def exposed(self) -> tuple[Fixture, list[Tensor]]:
        """A fixture of the whole with every layer's results as further outputs, and which tensors its outputs are."""
        graph, model = graph_of(self._whole), self._whole.model.copy()
        ends = [*filter(None, graph.outputs)]
        shown = ends + [tensor for cut in self.cuts.values() for tensor in cut.outputs if tensor not in ends]
        twins = dict(zip(graph.tensors, model.subgraphs[0].tensors))
        model.subgraphs[0].outputs = [twins[tensor] for tensor in shown]
        model.signatures = []
        # A plan made for the model's own outputs would let later results overwrite the new ones.
        model.metadata = [entry for entry in model.metadata if entry.name != "OfflineMemoryAllocation"]
        return remade(self._whole, model=model), shown
