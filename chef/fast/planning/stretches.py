"""Cuts a graph into the stretches that can be planned, and runs them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Any
from weakref import WeakKeyDictionary

from chef.fast.planning.operators import Step, may_take_no_call, record, saves_passes
from chef.fast.planning.recorder import Memory, Recorder
from chef.fast.values import Constant, Held, Value
from chef.model import Tensor
from chef.ops.base import Machine

# A plan keeps its buffers, and has nothing to save on larger tensors.
_MOST_ELEMENTS = 1 << 22
# An op that is only called has its operands and results copied, which must cost little beside the call.
_MOST_COPIED = 1 << 16
_MOST_STEPS = 256  # planning a step takes time for each tensor that is alive

_memories: WeakKeyDictionary[Machine, Memory] = WeakKeyDictionary()


class Stretch:
    """It copies its operands out of the slots and its results into them, so no one else sees its buffers."""

    def __init__(self, steps: Sequence[Step], constants: Sequence[Any], needed: set[int], memory: Memory) -> None:
        """The slots that are `needed` have readers after it."""
        self._lock, tape = memory.lock, Recorder(memory)
        last_use = {slot: number for number, step in enumerate(steps) for slot in (*step.operands, *step.results)}
        made = [slot for step in steps for slot in step.results]
        given = {slot: tensor for step in steps for slot, tensor in zip(step.operands, step.op.operands) if tensor}
        self._operands = [
            (slot, tape.buffer(tensor.shape, tensor.type.dtype))
            for slot, tensor in given.items()
            if constants[slot] is None and slot not in made
        ]
        self._spent = [slot for slot, _ in self._operands if slot not in needed]
        alive: dict[int, Value] = {slot: Held(buffer) for slot, buffer in self._operands}
        for number, step in enumerate(steps):
            operands = [alive.get(slot) or Constant(constants[slot]) if slot else None for slot in step.operands]
            alive.update(zip(step.results, record(tape, step, operands), strict=True))
            alive = {slot: value for slot, value in alive.items() if slot in needed or last_use[slot] > number}
            tape.keep_only(array for value in alive.values() for array in value.arrays())
        self._results = [(slot, alive[slot].stored(tape)) for slot in made if slot in needed]
        self._calls = tape.calls
        tape.keep_only(())

    def __call__(self, slots: list[Any]) -> bool:
        """False leaves the slots as they were: another thread has the buffers, or some call has raised.

        Then the operators are to run one by one. So the definition gets its turn, or the error its operator's name.
        """
        if not self._lock.acquire(blocking=False):
            return False
        try:
            for slot, buffer in self._operands:
                buffer[...] = slots[slot]
            for call in self._calls:
                call()
            for slot, buffer in self._results:
                slots[slot] = buffer.copy()
        except Exception:
            return False
        finally:
            self._lock.release()
        for slot in self._spent:
            slots[slot] = None
        return True


def stretches(
    steps: Sequence[Step], constants: Sequence[Any], kept: Collection[int]
) -> Iterator[tuple[Stretch | None, slice]]:
    """All steps, in parts. `constants` has None in each slot that varies, and the slots that are `kept` are results."""
    last_read = {slot: number for number, step in enumerate(steps) for slot in step.operands}
    fits = [step.kernel is not None and _fits(step, constants) for step in steps]
    for (is_planned, _), numbers in groupby(range(len(steps)), lambda number: (fits[number], number // _MOST_STEPS)):
        start, *others = numbers
        part = steps[start : (stop := start + 1 + len(others))]
        if is_planned and (others or saves_passes(part[0])):
            used = (slot for step in part for slot in (*step.operands, *step.results))
            needed = {slot for slot in used if slot in kept or last_read.get(slot, 0) >= stop}
            with (memory := _memories.setdefault(part[0].op.machine, Memory())).lock:
                stretch = Stretch(part, constants, needed, memory)
            yield stretch, slice(start, stop)
        else:
            yield None, slice(start, stop)


def _fits(step: Step, constants: Sequence[Any]) -> bool:
    op = step.op
    varying: list[Tensor] = [x for x, slot in zip(op.operands, step.operands) if x and constants[slot] is None]
    tensors = varying + op.outputs
    if not op.chef.stock_name or any(x.type.dtype.kind == "O" or not x.size or -1 in x.shape for x in tensors):
        return False
    most = _MOST_ELEMENTS if saves_passes(step) or may_take_no_call(step) else _MOST_COPIED
    return all(x.size <= most for x in tensors)
