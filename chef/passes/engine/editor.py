"""Edits one graph, and knows at each step who computes and who uses each tensor."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

from chef.analysis.rules import bind
from chef.analysis.uses import Use, unsettled_tensors
from chef.errors import ChefError, suggest
from chef.model import Model, Operator, Quantization, Tensor
from chef.model.naming import UniqueNames
from chef.model.types import ArrayLike, TensorType
from chef.ops.registry import chef_of, find
from chef.schemas import tflite


def builtin_code(op_type: str) -> str:
    """The code of a builtin, however a recipe may spell it."""
    if op_type in tflite.BUILTINS:
        return op_type
    if (chef := find(op_type)) and chef.code in tflite.BUILTINS and chef.code != "CUSTOM" and not chef.marked_by:
        return chef.code
    raise ChefError(f'"{op_type}" is not a builtin operator{suggest(op_type, tflite.BUILTINS)}')


class Journal:
    """What was edited, for whoever keeps something in step with the graph."""

    def __init__(self) -> None:
        self.edited: dict[Operator, None] = {}  # new ones too
        self.removed: list[Operator] = []
        self.rewired: list[tuple[Operator, Tensor]] = []  # it now uses this tensor in place of an equal one
        self.released: list[Tensor] = []  # each lost a use or its producer
        self.relinked: list[Tensor | None] = []  # each has other uses or another producer than before


class GraphEditor:
    """An edit costs time by the operands that it touches. The graph's own lists are stale until `finish`.

    Edits need not mind the order of operators: `ordered` restores it.
    """

    def __init__(self, model: Model, number: int) -> None:
        self.model, self.number = model, number
        self.subgraph = graph = model.subgraphs[number]
        named = [t for entry in model.signatures if entry.subgraph == number for _, t in entry.inputs + entry.outputs]
        self.inputs = {tensor for tensor in graph.inputs if tensor}
        # What a caller can see keeps its name and its values.
        self.exposed = {*self.inputs, *filter(None, graph.outputs), *named}
        # What may hold different values at different times of a run. Whatever touches it has to stay in its place.
        self.unsettled = unsettled_tensors(graph)
        self.place = 0  # new operators go to this position in the order
        self.journal = Journal()
        self.replaced: dict[Tensor | None, Tensor] = {}  # by tensor, the equal one that took over its uses
        self.made_like: dict[Tensor, Tensor] = {}  # by new tensor, the graph's own that it goes back to
        self._origins: dict[Operator, deque[str]] = {}
        self._places = {operator: place for place, operator in enumerate(graph.operators)}
        self._producers: dict[Tensor | None, Operator] = {}
        self._uses: dict[Tensor | None, dict[Use, None]] = defaultdict(dict)
        self._links: dict[Operator, tuple[list[Tensor | None], list[Tensor | None]]] = {}
        self._names = UniqueNames({tensor.name for tensor in graph.tensors})
        self._were_used = set(self._referenced(graph.operators))
        self._undefined = self._link_all()

    def _link_all(self) -> set[Tensor]:
        """Gives the tensors that are read before anything has written them."""
        undefined: set[Tensor] = set()
        for operator in self.subgraph.operators:
            undefined.update(t for t in operator.inputs if t and not self._has_source(t))
            self._link(operator)
        undefined.update(t for t in self.exposed if not self._has_source(t))
        return undefined

    def _has_source(self, tensor: Tensor) -> bool:
        stored = tensor.buffer or tensor.external_buffer or tensor.is_variable or not tensor.size
        return bool(stored) or tensor in self._producers or tensor in self.inputs

    def __contains__(self, operator: Operator) -> bool:
        return operator in self._places

    def producer(self, tensor: Tensor | None) -> Operator | None:
        return None if tensor in self.unsettled else self._producers.get(tensor)

    def uses(self, tensor: Tensor | None) -> Collection[Use]:
        return self._uses.get(tensor, ())

    def is_needed(self, tensor: Tensor | None) -> bool:
        return tensor in self.exposed or bool(self._uses.get(tensor))

    def is_constant(self, tensor: Tensor) -> bool:
        """A graph input is not, even if it has stored values."""
        return tensor.is_constant and tensor not in self.inputs and tensor not in self.unsettled

    def move_to(self, operator: Operator) -> None:
        self.place = self._places[operator]

    def fresh_name(self, wanted: str) -> str:
        return self._names.claim(wanted)

    def tensor(self, like: Tensor, suffix: str, **changes: Any) -> Tensor:
        """A new tensor without values, named after another."""
        name = self.fresh_name(f"{like.name}.{suffix}")
        new = like.like(name=name, buffer=None, sparsity=None, is_variable=False, external_buffer=0, **changes)
        self.made_like[new] = self.made_like.get(like, like)
        return new

    def constant(self, name: str, values: ArrayLike, kind: TensorType, quant: Quantization | None = None) -> Tensor:
        return Tensor.constant(self.fresh_name(name), values, kind, quant)

    def set_constant(self, operator: Operator, position: int, values: ArrayLike) -> None:
        """Give a constant operand other values. Whatever shares the tensor or its buffer keeps the old ones."""
        old = operator.inputs[position]
        if old is None or not self.is_constant(old):
            raise ChefError(f"operand {position} of {operator} is not a constant")
        new = Tensor.constant(old.name, values, old.type, old.quant)
        if len(self._uses[old]) == 1 and old not in self.exposed:
            old.buffer, old.shape, old.shape_signature, old.sparsity = new.buffer, new.shape, (), None
            self.edit(operator)
        else:
            new.name = self.fresh_name(old.name)
            self.set_input(operator, position, new)

    def insert(self, code: str, inputs: Sequence[Tensor | None], output: Tensor, **options: Any) -> Operator:
        """A new builtin operator. Options have the schema's names and defaults."""
        operator = Operator(builtin_code(code), list(inputs), [output])
        self._places[operator] = self.place
        self.edit(operator, **options)
        return operator

    def replace(self, old: Operator, code: str, inputs: Sequence[Tensor | None], **options: Any) -> Operator:
        """Compute the result of `old` with a new operator."""
        if len(old.outputs) != 1 or old.outputs[0] is None:
            raise ChefError(f"{old} cannot be replaced by an operator with one result")
        self.remove(old)
        new = self.insert(code, inputs, old.outputs[0], **options)
        new.name, new.debug_metadata_index = old.name, old.debug_metadata_index
        return new

    def edit(self, operator: Operator, **options: Any) -> None:
        """Set options, and take note of whatever was assigned to the operator's fields."""
        chef = chef_of(operator)
        fields = tflite.TABLES[chef.table] if chef.table else {}
        for name, value in options.items():
            if name not in fields:
                raise ChefError(f'{chef.name} has no option "{name}"{suggest(name, fields)}')
            members = tflite.ENUMS.get(fields[name][1])
            if members and isinstance(value, str) and value not in members:
                raise ChefError(f'the option {name} of {chef.name} has no value "{value}"{suggest(value, members)}')
        if operator not in self._links and chef.table and (options or not chef.omits_empty_table):
            operator.options_table, operator.options = chef.table, tflite.defaults(chef.table) | options
        elif options:
            stated = bind(operator, self.model).options  # an absent table does not read as the defaults
            operator.options_table, operator.options = chef.table, stated | options
        for was, now in zip(self._links.get(operator, ((), ())), (operator.inputs, operator.outputs)):
            self.journal.relinked += [t for pair in zip_longest(was, now) if pair[0] is not pair[1] for t in pair]
        self._unlink(operator)
        self._link(operator)
        self.journal.edited[operator] = None

    def set_input(self, operator: Operator, position: int, tensor: Tensor | None) -> None:
        operator.inputs += [None] * (position + 1 - len(operator.inputs))
        operator.inputs[position] = tensor
        self.edit(operator)

    def remove(self, operator: Operator) -> None:
        self.journal.relinked += chain(*self._links.get(operator, ()))
        self._unlink(operator)
        del self._places[operator]
        self.journal.removed.append(operator)

    def remember(self, fused: Operator, parts: Sequence[Operator]) -> None:
        """Record what an operator was made of, in the order of computing."""
        lists = [self._origins.pop(part, deque(part.origins or [chef_of(part).name])) for part in parts]
        origins = lists[0]
        for later in lists[1:]:
            # The shorter joins the longer, so that a chain of any length is fused in linear time.
            if len(later) > len(origins):
                later.extendleft(reversed(origins))
                origins = later
            else:
                origins += later
        self._origins[fused] = origins

    def redirect(self, old: Tensor, new: Tensor) -> None:
        """Make the operators that use `old` use `new`."""
        for operator, position in self._uses.pop(old, ()):
            operator.inputs[position] = self._links[operator][0][position] = new
            self._uses[new][operator, position] = None
            self.journal.rewired.append((operator, new))
        self.journal.released.append(old)
        self.journal.relinked += old, new
        self.replaced[old] = new
        self.replaced.pop(new, None)

    def can_merge(self, result: Tensor, source: Tensor) -> bool:
        if result in self.unsettled or source in self.unsettled:
            return False
        return result not in self.exposed or (source not in self.exposed and source in self._producers)

    def merge(self, result: Tensor, source: Tensor) -> None:
        """Make one tensor of two equal ones, after the producer of `result` was removed. An exposed one stays."""
        if result in self.exposed:
            producer = self._producers[source]
            producer.outputs = [result if tensor is source else tensor for tensor in producer.outputs]
            self.edit(producer)
            self.redirect(source, result)
        else:
            self.redirect(result, source)

    def notice(self, operator: Operator) -> None:
        """Catch up with operands or results that were assigned without `edit`."""
        if operator in self._links and self._links[operator] != (operator.inputs, operator.outputs):
            self.edit(operator)

    def _link(self, operator: Operator) -> None:
        self._links[operator] = list(operator.inputs), list(operator.outputs)
        for position, tensor in enumerate(operator.inputs):
            if tensor:
                self._uses[tensor][operator, position] = None
        for result in operator.outputs:
            if result:
                self._producers[result] = operator

    def _unlink(self, operator: Operator) -> None:
        inputs, outputs = self._links.pop(operator, ((), ()))
        for position, tensor in enumerate(inputs):
            if tensor:
                del self._uses[tensor][operator, position]
                self.journal.released.append(tensor)
        for result in outputs:
            if result and self._producers.get(result) is operator:
                del self._producers[result]
                self.journal.released.append(result)

    def is_lost(self, tensor: Tensor) -> bool:
        """Something still needs it, and an edit took away what computed it."""
        return self.is_needed(tensor) and not self._has_source(tensor) and tensor not in self._undefined

    def ordered(self) -> list[Operator]:
        """The operators by place, but each after those whose results it needs."""
        done: dict[Operator, None] = {}
        waiting: dict[Operator, Iterator[Tensor | None]] = {}  # a stack, with the operands still to look at
        for root in sorted(self._places, key=self._places.__getitem__):
            if root not in done:
                waiting[root] = iter(root.inputs)
            while waiting:
                operator, operands = waiting.popitem()
                first = next((p for t in operands if (p := self.producer(t)) and p not in done), None)
                if first is None:
                    done[operator] = None
                elif first is operator or first in waiting:
                    raise ChefError(f"{operator} now depends on its own result")
                else:
                    waiting[operator], waiting[first] = operands, iter(first.inputs)
        return list(done)

    def finish(self) -> None:
        """Write the edits back. Tensors that they left unused are dropped."""
        graph = self.subgraph
        graph.operators = self.ordered()
        for operator, origins in self._origins.items():
            operator.origins = tuple(origins)
        used = dict.fromkeys(self._referenced(graph.operators))
        kept = [tensor for tensor in graph.tensors if tensor in used or tensor not in self._were_used]
        graph.tensors = list(dict.fromkeys([*kept, *used, *(part for t in kept for part in t.block_parameters())]))

    def _referenced(self, operators: Iterable[Operator]) -> list[Tensor]:
        tensors = [tensor for operator in operators for tensor in operator.tensors()]
        parameters = [part for tensor in tensors for part in tensor.block_parameters()]
        return [*tensors, *(t for t in self.subgraph.tensors if t in self.exposed), *parameters]
