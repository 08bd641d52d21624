"""Assembly: a model while it is drawn, with the value of each tensor in its first run."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

from chef.analysis.rules import assign_versions
from chef.fuzzing.generating.forms import Menu
from chef.fuzzing.generating.scales import STYLES, Style
from chef.fuzzing.specimen import Specimen, Uniform
from chef.model import Buffer, Model, Operator, Subgraph, Tensor
from chef.model.packing import pack
from chef.model.types import Array
from chef.ops.drawing import NoFit
from chef.runtime.machine import ModelMachine
from chef.schemas import messages

_SEEDS = 100_000
_DESCRIPTION = messages.ModelRecipe().description  # as its recipe will give it


class LeftOut(NoFit):
    """Valid, but the search has learnt to spend its time elsewhere."""


class Assembly:
    """`check` gets each operator, with its precision, before it joins, and may raise NoFit."""

    def __init__(self, rng: Random, menu: Menu, check: Callable[[Operator, str], None] | None = None) -> None:
        self.rng, self.menu, self.check = rng, menu, check
        self.seed = rng.randrange(_SEEDS)
        self.style: Style = rng.choices([*STYLES], [*STYLES.values()])[0]
        self.most_elements = 40_000  # of a tensor
        self.takes_dull = False  # results that are constant or saturated
        self.model = Model([Subgraph()], description=_DESCRIPTION)
        self.graph = self.model.subgraphs[0]  # that operators go to
        self.readable: list[Tensor] = []  # its inputs and results that later operators may read
        self.shareable: list[Tensor] = []  # and its constants
        self.values: dict[Tensor, Array] = {}
        self.fillers: dict[Tensor, Uniform] = {}
        self.inexact: set[Tensor] = set()  # floats whose last bits may differ from runtime to runtime
        self.exposed: list[Tensor] = []  # to be outputs, even if they are read
        self.unused: list[Tensor] = []  # not to be outputs, even if nothing reads them
        self.tolerated: set[str] = set()  # the warnings that its ops have
        self.resources: dict[Hashable, Any] = {}
        self._names: Counter[str] = Counter()

    @property
    def is_in_main_graph(self) -> bool:
        return self.graph is self.model.subgraphs[0]

    def machine(self) -> ModelMachine:
        machine = ModelMachine(self.model, "litert", self.seed)
        machine.resources = self.resources
        return machine

    def name(self, stem: str) -> str:
        self._names[stem] += 1
        return stem if self._names[stem] == 1 else f"{stem}{self._names[stem]}"

    def add_constant(self, tensor: Tensor, values: Array) -> None:
        tensor.buffer = Buffer(pack(values, tensor.type)) if tensor.size else None
        self.add_tensor(tensor, values)

    def add_input(self, tensor: Tensor, values: Array) -> None:
        self.graph.inputs.append(tensor)
        self.add_tensor(tensor, values)

    def add_tensor(self, tensor: Tensor, values: Array) -> None:
        self.graph.tensors.append(tensor)
        self.values[tensor] = values

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """After an exception, all is as it was."""
        graph = self.graph
        lists: list[list[Any]] = [graph.tensors, graph.operators, graph.inputs, self.model.subgraphs]
        lists += [self.readable, self.shareable, self.exposed, self.unused]
        lengths, names, resources = [*map(len, lists)], dict(self._names), dict(self.resources)
        try:
            yield
        except Exception:
            for items, length in zip(lists, lengths):
                del items[length:]
            self._names, self.resources = Counter(names), resources
            raise

    @contextmanager
    def called_graph(self) -> Iterator[Subgraph]:
        outer = self.graph, self.readable, self.shareable, self.resources
        self.graph, self.readable, self.shareable = Subgraph(name=self.name("called")), [], []
        self.resources = dict(self.resources)
        self.model.subgraphs.append(self.graph)
        try:
            yield self.graph
        finally:
            self.graph, self.readable, self.shareable, self.resources = outer

    def finish(self, name: str) -> Specimen:
        graph = self.graph
        read = {tensor for operator in graph.operators for tensor in operator.inputs}
        read = read.union(self.unused).difference(self.exposed)
        results = (tensor for operator in graph.operators for tensor in operator.outputs if tensor)
        graph.outputs = [tensor for tensor in results if tensor not in read and not tensor.type.is_opaque]
        assign_versions(self.model)
        fillers = {tensor: self.fillers[tensor] for tensor in self.model.tensors() if tensor in self.fillers}
        return Specimen(self.model, {t: self.values[t] for t in graph.inputs if t}, fillers, self.seed, name)
