"""Short names, which say what a tensor is to its graph."""

from collections.abc import Iterator

from chef.fuzzing.reducing.editing import Edit
from chef.fuzzing.reducing.search import Search
from chef.model import Subgraph, Tensor
from chef.model.naming import UniqueNames
from chef.ops.registry import chef_of


def shorten_names(search: Search) -> None:
    """A filler gives other values under another name, so such a tensor may have to keep its own."""
    for spares_fillers in False, True:
        if search.try_edit(_rename, spares_fillers):
            return


def _rename(edit: Edit, spares_fillers: bool) -> None:
    for number, graph in enumerate(edit.model.subgraphs):
        graph.name = f"graph{number}" if number else "main"
        seeded = [tensor for tensor in edit.graph.inputs if tensor and tensor not in edit.inputs]
        named = {*edit.fillers, *seeded} if spares_fillers else set()
        names = UniqueNames({tensor.name for tensor in named})
        for tensor, name in _offers(graph):
            if tensor and tensor not in named:
                named.add(tensor)
                tensor.name = names.claim(name)
                if filler := edit.fillers.get(tensor):
                    edit.fill(tensor, filler)
    edit.keep_as_valid()


def _offers(graph: Subgraph) -> Iterator[tuple[Tensor | None, str]]:
    """The first for a tensor counts."""
    yield from ((tensor, "x") for tensor in graph.inputs)
    yield from ((tensor, "y") for tensor in graph.outputs)
    for number, operator in enumerate(graph.operators, 1):
        yield from ((tensor, f"t{number}") for tensor in operator.outputs)
    for operator in graph.operators:
        yield from ((tensor, chef_of(operator).role(n).name) for n, tensor in enumerate(operator.inputs))
        yield from ((tensor, "inner") for tensor in operator.intermediates)
    for tensor in graph.tensors:
        yield from zip(tensor.block_parameters(), ("scales", "zero_points"))
