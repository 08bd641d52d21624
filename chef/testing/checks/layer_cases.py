"""Each operator of a model as a case of its own."""

import shlex
import warnings
from collections.abc import Iterator
from pathlib import Path

from chef.recipe.cook.builder import BuiltModel
from chef.testing.backends.runners import Compiler, Runner
from chef.testing.cases import BuiltCase
from chef.testing.checks.attempts import Attempts
from chef.testing.checks.standard import Standard
from chef.testing.checks.unpackers import fault_of_unpacker
from chef.testing.checks.values import check_values
from chef.testing.fixtures.data import FixtureData, graph_of
from chef.testing.fixtures.layers import Layers
from chef.testing.results import OperatorId, Result, Verdict
from chef.testing.settings import Settings


class LayerCases:
    """An operator that unpacks weights is a case only if it is to blame. Its readers are then tested without it."""

    def __init__(self, path: Path, whole: FixtureData, runner: Runner, settings: Settings) -> None:
        self._path, self._graph, self._runner, self._settings = path, graph_of(whole), runner, settings
        self._layers = Layers(whole)
        self._standard = Standard.of(runner.traits(), None, settings)
        self._blamed: dict[int, bool] = {}

    def results(self) -> Iterator[Result]:
        layers = self._layers
        for number in sorted([*layers.cuts, *layers.unpackers]) if len(self._graph.operators) > 1 else ():
            is_case = self._settings.selects(layers.name(number)) and (
                number in layers.cuts or self._is_to_blame(number)
            )
            if is_case and (result := self._result(number)):
                yield result

    def _is_to_blame(self, unpacker: int) -> bool:
        if unpacker not in self._blamed:
            layers, runner = self._layers, self._runner
            readers = (number for number in layers.cuts if unpacker in layers.unpackers_for(number))
            with warnings.catch_warnings(action="ignore"):
                faults = (fault_of_unpacker(runner, self._standard, layers, unpacker, reader) for reader in readers)
                self._blamed[unpacker] = not isinstance(runner, Compiler) and any(faults)
        return self._blamed[unpacker]

    def _result(self, number: int) -> Result | None:
        """None outside the profile."""
        attempts, runner, is_covered = (
            Attempts(self._path, self._layers.name(number), self._settings),
            self._runner,
            True,
        )

        def check() -> Verdict:
            nonlocal is_covered
            layer = self._layers.fixture(number, any(map(self._is_to_blame, self._layers.unpackers_for(number))))
            attempts.case = BuiltCase(layer.name, BuiltModel(layer.model, layer.seed, None))
            if not (is_covered := self._settings.covers(layer.model)):
                return Verdict()
            if isinstance(runner, Compiler):
                runner.compile(layer.model)
                return Verdict()
            return check_values(runner, layer, self._standard)

        result = attempts.attempt(runner.name, check, runner.name)
        if result.status == "failed" and result.failure:
            extract = shlex.join(["chef", "extract", str(self._path), "--op", str(number), "-o", "layer.yaml"])
            failure = result.failure._replace(operator=OperatorId.of(self._graph, number))
            return result._replace(failure=failure, commands=result.commands | {"cut it out": extract})
        return result if is_covered else None
