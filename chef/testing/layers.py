"""A model's operators one by one, each fed with the tensors that really reach it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from chef.inspection.extraction import Cutter
from chef.model.tensor import Tensor
from chef.model.types import Array
from chef.ops.registry import chef_of
from chef.runtime.interface import interface
from chef.testing.fixtures import Fixture, Sample, graph_of, make_fixture, remade, tensors_of, traces

Trace = Mapping[Tensor, Array]  # the inputs and results of one run


def per_op(fixture: Fixture) -> Iterator[Fixture]:
    """A fixture for each operator that has a result with values. The others come along with those that need them."""
    return (layer for _, layer, _ in layers(fixture, traces(remade(fixture, intermediates=True))))


def layers(fixture: Fixture, runs: Sequence[Trace]) -> Iterator[tuple[int, Fixture, list[Tensor]]]:
    """Each operator's number, its fixture for the inputs that `runs` hold, and its outputs in the whole model."""
    cutter = Cutter(fixture.model, interface(fixture.model, fixture.signature).graph)
    digits = len(str(len(cutter.graph.operators) - 1))
    for number, operator in enumerate(cutter.graph.operators):
        if not (cut := cutter.around([number])).outputs:
            continue
        model = cutter.model_of(cut)
        model.signatures = []
        graph = model.subgraphs[0]
        # Where sizes depend on the data, the whole model declares others than those that flow.
        for whole, own in zip([*cut.inputs, *cut.outputs], [*graph.inputs, *graph.outputs]):
            shapes = [run[whole].shape for run in runs]
            if own and shapes != [own.shape] * len(runs):
                own.shape = shapes[0]
                own.shape_signature = (-1,) * own.rank if len(set(shapes)) > 1 else ()
        op = re.sub(r"\W", "_", chef_of(operator).name, flags=re.ASCII)
        name = f"{fixture.name}-{number:0{digits}}-{op}"
        inputs = [[run[tensor] for tensor in cut.inputs] for run in runs]
        layer = make_fixture(name, model, inputs, seed=fixture.seed, arithmetic=fixture.arithmetic)
        yield number, replace(layer, tolerance=fixture.tolerance), cut.outputs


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
