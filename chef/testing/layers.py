"""A model's operators one by one, each fed with the tensors that really reach it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from chef.inspection.extraction import Cutter
from chef.model.tensor import Tensor
from chef.model.types import Array
from chef.ops.registry import chef_of
from chef.runtime.interface import interface
from chef.testing.fixtures import Fixture, Sample, graph_of, remade, tensors_of, traces


class Layers:
    """`runs` has the inputs and results of each sample; by default, those of chef's runtime.

    An operator that has no result with values is no layer, and comes along with those that need it.
    """

    def __init__(self, whole: Fixture, runs: Sequence[Mapping[Tensor, Array]] | None = None) -> None:
        self._whole = whole
        self._runs = runs or traces(remade(whole, intermediates=True))
        self._cutter = Cutter(whole.model, interface(whole.model, whole.signature).graph)
        self._operators = graph_of(whole).operators
        cuts = ((number, self._cutter.around([number])) for number in range(len(self._operators)))
        self.cuts = {number: cut for number, cut in cuts if cut.outputs}

    def name(self, number: int) -> str:
        op = re.sub(r"\W", "_", chef_of(self._operators[number]).name, flags=re.ASCII)
        return f"{self._whole.name}-{number:0{len(str(len(self._operators) - 1))}}-{op}"

    def fixture(self, number: int) -> Fixture:
        cut = self.cuts[number]
        model = self._cutter.model_of(cut)
        model.signatures = []
        graph = model.subgraphs[0]
        # Where sizes depend on the data, the whole model declares others than those that flow.
        for whole, own in zip([*cut.inputs, *cut.outputs], [*graph.inputs, *graph.outputs]):
            shapes = [run[whole].shape for run in self._runs]
            if own and set(shapes) != {own.shape}:
                own.shape = shapes[0]
                own.shape_signature = (-1,) * own.rank if len(set(shapes)) > 1 else ()
        given = [[run[tensor] for tensor in cut.inputs] for run in self._runs]
        return remade(self._whole, name=self.name(number), model=model, given=given, signature=None)


def exposed(fixture: Fixture) -> Fixture:
    """Of a fixture with intermediates: one of a model that has them as further outputs, which any backend can give."""
    model = fixture.model.copy()
    twins = dict(zip(graph_of(fixture).tensors, model.subgraphs[0].tensors))
    model.subgraphs[0].outputs += [twins[tensor] for tensor in tensors_of(fixture)[2].values()]
    model.signatures = []
    # A plan made for the model's own outputs would let later results overwrite the new ones.
    model.metadata = [entry for entry in model.metadata if entry.name != "OfflineMemoryAllocation"]
    names = interface(model).outputs
    samples = [
        Sample(inputs, dict(zip(names, [*outputs.values(), *intermediates.values()])), {})
        for inputs, outputs, intermediates in fixture.samples
    ]
    return replace(fixture, model=model, samples=samples)
