"""Cuts a part out of a graph, and makes a model of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

from chef.analysis import effects
from chef.analysis.names import find_graph, find_tensors, mentions
from chef.analysis.uses import readers, used_tensors
from chef.errors import ChefError, count, warn
from chef.formats.tflite.writer import BUFFER_LOCATION
from chef.model import Model, Subgraph, Tensor
from chef.ops.registry import chef_of
from chef.passes.graphs import renumber_calls

# Other metadata describes the whole model, or finds its tensors by number.
_METADATA_KEPT = ("reduced_precision_support", BUFFER_LOCATION)


class Cut(NamedTuple):
    """A part of a graph, in the whole model's own terms. The model made of it has its ends in the same order."""

    operators: list[int]
    inputs: list[Tensor]
    outputs: list[Tensor]


class Cutter:
    """Studies one graph once, so that each cut costs only its own size."""

    def __init__(self, model: Model, graph: int | str = 0) -> None:
        self.model = model
        self.number = find_graph(model, graph)
        self.graph = model.subgraphs[self.number]
        self._place = {tensor: number for number, tensor in enumerate(self.graph.tensors)}
        self._fed = dict.fromkeys(tensor for tensor in self.graph.inputs if tensor)
        self._accesses = list(effects.accesses(model, self.graph))
        self._producer: dict[Tensor, int] = {}
        self._operands = [[*filter(None, operator.inputs)] for operator in self.graph.operators]
        self._readers = readers(self.graph.operators)
        self._writers: dict[Hashable, list[int]] = defaultdict(list)
        self.unpacked: set[Tensor] = set()  # weights in another form, such as float16 ones after their Dequantize
        for number, operator in enumerate(self.graph.operators):
            results = [tensor for tensor in operator.outputs if tensor]
            self._producer.update(dict.fromkeys(results, number))
            for piece in self._accesses[number].writes:
                self._writers[piece].append(number)
            unpacks = chef_of(operator).converts or chef_of(operator).densifies
            if unpacks and all(t in self.unpacked or self._is_stored(t) for t in self._operands[number]):
                self.unpacked.update(results)

    def choose(self, inputs: Sequence[str] | None, outputs: Sequence[str] | None, op: int | range | None) -> Cut:
        """The cut that a user names, by its tensors or by the numbers of its operators."""
        if op is None:
            ends = (None if names is None else find_tensors(self.graph, names) for names in (inputs, outputs))
            return self.between(*ends)
        if inputs is not None or outputs is not None:
            raise ChefError("a cut is given by tensors or by operators, not both")
        return self.around(op if isinstance(op, Iterable) and not isinstance(op, str) else [op])

    def around(self, numbers: Iterable[int], later_writes: bool = False) -> Cut:
        """These operators, fed with what reaches them.

        What cannot be fed comes along: handles, unpacked weights, and the earlier writes to the state that they read.
        With `later_writes` the others do too, which the next run reads.
        """
        chosen: set[int] = set()
        for number in numbers:
            if not hasattr(number, "__index__"):
                raise ChefError(f"an operator goes by its number, and several by a range; {number!r} is neither")
            if not 0 <= number < len(self.graph.operators):
                have = count(len(self.graph.operators), "operator")
                raise ChefError(f'there is no operator {number}; graph "{self.graph.name}" has {have}, counted from 0')
            chosen.add(number)
        if not chosen:
            raise ChefError("the cut has no operator")
        kept = self._with_sources(chosen, lambda tensor: tensor.type.is_opaque or tensor in self.unpacked, later_writes)
        ends, inside = set(self.graph.outputs), {self.graph.operators[number] for number in chosen}
        outputs = [
            result
            for number in sorted(chosen)
            for result in self.graph.operators[number].outputs
            if result and not result.type.is_opaque
            if result in ends or not self._readers[result] or any(op not in inside for op, _ in self._readers[result])
        ]
        return Cut(sorted(kept), self._loose_operands(kept), list(dict.fromkeys(outputs)))

    def between(self, inputs: Sequence[Tensor] | None, outputs: Sequence[Tensor] | None) -> Cut:
        """All that the outputs need, back to the inputs, with the writes that keep their state going."""
        given = dict.fromkeys(self._fed if inputs is None else inputs)
        if repeated := [tensor for tensor, uses in Counter(inputs).items() if uses > 1]:
            raise ChefError(f'the cut names the input "{repeated[0].name}" twice')
        reached = self._downstream(given)
        if outputs is None:
            outputs = [tensor for tensor in self.graph.outputs if tensor and (inputs is None or tensor in reached)]
        if not outputs:
            raise ChefError("the cut has no output")
        last = {self._producer[tensor] for tensor in outputs if tensor in self._producer and tensor not in given}
        kept = self._with_sources(last, lambda tensor: tensor not in given)
        if lacking := [tensor for tensor in self._loose_operands(kept, outputs) if tensor not in given]:
            raise ChefError(f"the cut lacks {self._nearest(lacking, kept, reached)}")
        kept = self._with_later_writes(kept, given)
        used = {*outputs, *(tensor for number in kept for tensor in self._operands[number])}
        if inputs is None:
            return Cut(sorted(kept), [tensor for tensor in given if tensor in used], list(outputs))
        for tensor in given:
            if tensor not in used:
                warn(f"no output of the cut depends on its input {tensor}", "unused")
        return Cut(sorted(kept), list(given), list(outputs))

    def model_of(self, cut: Cut) -> Model:
        """A model that shares only buffers with the whole one."""
        model = self.model
        everything = len(self.graph.operators), self.graph.inputs, self.graph.outputs
        if self.number == 0 and (len(cut.operators), cut.inputs, cut.outputs) == everything:
            return model.copy()
        if any(entry.name == "COMPRESSION_METADATA" for entry in model.metadata):
            raise ChefError("the model cannot be cut: its COMPRESSION_METADATA finds the weights by their numbers")
        part = self._main_graph(cut)
        called = effects.called_graphs(model, part.operators())
        part.subgraphs += Model([model.subgraphs[number] for number in called]).copy().subgraphs
        new_numbers = {old: new for new, old in enumerate(called, 1)}
        for graph in part.subgraphs:
            graph.debug_metadata_index = -1
            for operator in graph.operators:
                operator.debug_metadata_index = -1
                renumber_calls(operator, new_numbers)
        part.version, part.description, part.offset_layout = model.version, model.description, model.offset_layout
        part.cut_from = model.cut_from or model.file
        part.metadata = [entry for entry in model.metadata if entry.name in _METADATA_KEPT]
        part.numbered_buffers = [buffer for buffer in model.numbered_buffers if buffer.number == 0]
        if external := {tensor.external_buffer for tensor in part.tensors()} - {0}:
            part.external_buffers = [entry for entry in model.external_buffers if entry.id in external]
            part.external_buffer_groups, part.folder = list(model.external_buffer_groups), model.folder
            part.external_files = model.external_files
        if model.trailer_offset is not None and any(operator.custom_code for operator in part.operators()):
            part.trailer, part.trailer_offset = model.trailer, model.trailer_offset
        return part

    def _main_graph(self, cut: Cut) -> Model:
        """The cut as the one graph of a model, with the signatures that are still true."""
        operators = [self.graph.operators[number] for number in cut.operators]
        graph = Subgraph([], operators, [*cut.inputs], [*cut.outputs], self.graph.name)
        graph.tensors = sorted(used_tensors(graph), key=self._place.__getitem__)
        signatures = [
            signature._replace(subgraph=0)
            for signature in self.model.signatures
            if {tensor for _, tensor in signature.inputs} == set(cut.inputs)
            and {tensor for _, tensor in signature.outputs} == set(cut.outputs)
            and signature.subgraph == self.number
        ]
        part = Model([graph], signatures).copy()
        _free_inputs(part.subgraphs[0])
        return part

    def _is_stored(self, tensor: Tensor) -> bool:
        """Nothing feeds it in the whole model either: a constant, a variable, or a custom op's scratch space."""
        return tensor not in self._fed and (tensor.is_variable or tensor not in self._producer)

    def _with_sources(self, numbers: Iterable[int], follows: Callable[[Tensor], bool], later: bool = False) -> set[int]:
        """Adds the producers of the operands that `follows` picks, and the earlier writers of state, or all of them."""
        kept = set(numbers)
        pending = list(kept)
        while pending:
            number = pending.pop()
            operands = self._operands[number]
            sources = {self._producer[tensor] for tensor in operands if tensor in self._producer and follows(tensor)}
            for piece in self._accesses[number].reads:
                sources.update(writer for writer in self._writers[piece] if later or writer < number)
            pending += sources - kept
            kept |= sources
        return kept

    def _with_later_writes(self, kept: set[int], given: Collection[Tensor]) -> set[int]:
        """So that a streaming model's part gives the whole's values in later runs too, where its inputs allow."""
        tried: set[int] = set()
        while True:
            read = {piece for number in kept for piece in self._accesses[number].reads}
            writers = {writer for piece in read for writer in self._writers[piece]} - kept - tried
            if not writers:
                return kept
            for writer in sorted(writers):
                needed = self._with_sources([writer], lambda tensor: tensor not in given)
                if all(tensor in given for tensor in self._loose_operands(needed)):
                    kept = kept | needed
                else:
                    warn(
                        f"operator {writer} writes state that the cut reads, from values that the cut lacks;"
                        " only the cut's first run gives the whole model's values",
                        "left-out",
                    )
            tried |= writers

    def _loose_operands(self, numbers: Collection[int], outputs: Sequence[Tensor] = ()) -> list[Tensor]:
        """The tensors that these operators and outputs need, and that must come from outside."""
        needed = [tensor for number in sorted(numbers) for tensor in self._operands[number]]
        return [
            tensor
            for tensor in dict.fromkeys([*needed, *outputs])
            if self._producer.get(tensor) not in numbers and not self._is_stored(tensor)
        ]

    def _downstream(self, tensors: Iterable[Tensor]) -> set[Hashable]:
        """The tensors and the state that these ones have a part in."""
        reached: set[Hashable] = set(tensors)
        for operator, access in zip(self.graph.operators, self._accesses):
            if not reached.isdisjoint([*operator.inputs, *access.reads]):
                reached.update(filter(None, operator.outputs), access.writes)
        return reached

    def _nearest(self, lacking: list[Tensor], kept: set[int], reached: set[Hashable]) -> str:
        """Names the side branches where they join the cut, and not the far inputs that they start from."""
        unfed, names = self._downstream(lacking) - reached, mentions(self.graph)
        joins: dict[Tensor, str] = {}
        for number in sorted(kept):
            operator = self.graph.operators[number]
            if not reached.isdisjoint(operator.inputs):
                user = f", which operator {number} ({chef_of(operator).name}) reads"
                joins |= {t: user for t in self._operands[number] if t in unfed and t not in joins}
        named = [names[tensor] + user for tensor, user in (joins or dict.fromkeys(lacking, "")).items()]
        return f"the input{'s' * (len(named) > 1)} {'; '.join(named)}"


def graph_as_model(model: Model, number: int) -> Model:
    """With all of its operators, and the graphs that they call."""
    graph = model.subgraphs[number]
    inputs, outputs = ([*filter(None, side)] for side in (graph.inputs, graph.outputs))
    return Cutter(model, number).model_of(Cut([*range(len(graph.operators))], inputs, outputs))


def _free_inputs(graph: Subgraph) -> None:
    """An input has no other source, though it was a constant, or one result of an operator that the cut keeps."""
    inputs = set(filter(None, graph.inputs))
    for tensor in inputs:
        tensor.buffer, tensor.sparsity, tensor.external_buffer = None, None, 0
    for operator in graph.operators:
        for position, result in enumerate(operator.outputs):
            if result and result in inputs:
                graph.tensors.append(result.like(name=f"{result.name}_unused"))
                operator.outputs[position] = graph.tensors[-1]
