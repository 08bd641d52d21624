"""Keeps the passes from making a graph in which LiteRT writes over a tensor that is still needed.

That depends on uses and on an order which are only settled at the end, and an edit cannot be taken back. So the guard
looks at the end of a trial, and refuses steps for the next one, in all places at once.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from chef.analysis.overwrites import Overwrite, is_view, overwrites, reusable_operands
from chef.analysis.shapes import infer_shapes
from chef.model import Model, Operator, Tensor
from chef.passes.engine.editor import GraphEditor
from chef.passes.engine.transform import label
from chef.passes.engine.trial import Step, Trial, every_step

# For so many rejected trials, it refuses one suspect for each overwrite; then all suspects; then all in the graph.
_CAREFUL_TRIALS, _MOST_TRIALS = 8, 12
_NEAREST = 32  # tensors around an overwrite, and steps at each, so that the time stays linear


class OverwriteGuard:
    """For the trials on one model. The overwrites that the model has already may stay."""

    def __init__(self, model: Model, target: str) -> None:
        self._model, self._is_active = model, target == "tflite"
        self.refused: dict[Step, str] = {}
        self._rejected = 0
        self._earlier_suspects: dict[Step, list[Step]] = {}  # by refused step
        self._has_reviewed = False
        self._accepted: Trial | None = None

    @cached_property
    def _inherited(self) -> set[tuple[Operator | None, Operator | None]]:
        return {(found.writer, found.reader) for _, found in _overwrites(self._model)}

    def accepts(self, trial: Trial) -> bool:
        """If not, `refused` has changed, and it takes another trial."""
        if not self._is_active or trial is self._accepted:
            return True
        original = trial.original_operators.get
        made = [
            (number, found)
            for number, found in _overwrites(trial.model)
            if (original(found.writer), original(found.reader)) not in self._inherited
        ]
        if made:
            self._refuse(trial, made)
        elif not self._review():
            self._accepted = trial
        return trial is self._accepted

    def _refuse(self, trial: Trial, made: list[tuple[int, Overwrite]]) -> None:
        self._rejected += 1
        refused: dict[Step, str] = {}
        reasons: dict[int, str] = {}  # by graph
        for number, found in {found.writer: (number, found) for number, found in made}.values():
            reasons[number] = reason = _reason(found)
            near = list(islice(_deciding_tensors(trial.editors[number], found), _NEAREST))
            suspects = self._suspects(trial, near) or self._suspects(trial, found.writer.outputs)
            if self._rejected > _CAREFUL_TRIALS:
                refused |= dict.fromkeys(suspects, reason)
            elif suspects:
                refused[suspects[-1]] = reason
                self._earlier_suspects[suspects[-1]] = suspects[:-1]
        hopeful = {step.graph for step in refused} if self._rejected <= _MOST_TRIALS else set()
        for number in reasons.keys() - hopeful:
            # Where that did not help, the cause lies in another graph.
            numbers = trial.editors if every_step(number) in self.refused else [number]
            refused |= dict.fromkeys(map(every_step, numbers), f"the graph is left as it is: {reasons[number]}")
        self.refused |= refused

    def _suspects(self, trial: Trial, tensors: Sequence[Tensor | None]) -> list[Step]:
        """In the order in which they were made."""
        numbers = {number for tensor in tensors for number in trial.touches.get(tensor, [])[-_NEAREST:]}
        return [step for number in sorted(numbers) if (step := trial.steps[number]) not in self.refused]

    def _review(self) -> bool:
        """Once, it allows again the steps whose refusal did not help, as an earlier suspect had to go too."""
        if self._has_reviewed or self._rejected >= _CAREFUL_TRIALS:
            return False
        cleared = [step for step, earlier in self._earlier_suspects.items() if self.refused.keys() & earlier]
        for step in cleared:
            del self.refused[step]
        self._has_reviewed = bool(cleared)
        return self._has_reviewed


def _overwrites(model: Model) -> list[tuple[int, Overwrite]]:
    """With the numbers of their graphs. Shapes are inferred only if some sizes would give one."""
    if not any(overwrites(graph, lambda tensor: None) for graph in model.subgraphs):
        return []
    shapes = infer_shapes(model)
    return [
        (number, found)
        for number, graph in enumerate(model.subgraphs)
        for found in overwrites(graph, lambda tensor: shapes.extent(tensor).sizes)
    ]


def _deciding_tensors(graph: GraphEditor, found: Overwrite) -> Iterator[Tensor]:
    """Those whose producers and uses make LiteRT share this memory, the nearest first."""
    queue = list(dict.fromkeys([found.lost, *reusable_operands(found.writer)]))
    for tensor in queue:
        yield tensor
        # A result with one use may be written over wherever it came from.
        if (producer := graph.producer(tensor)) and (is_view(producer) or len(graph.uses(tensor)) > 1):
            queue += [operand for operand in reusable_operands(producer) if operand not in queue]


def _reason(found: Overwrite) -> str:
    writer, lost, reader = found
    return (
        f'LiteRT would then compute {label(writer)} in the memory of "{lost.name}", which {label(reader)} still needs'
    )
