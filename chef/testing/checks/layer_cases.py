"""Each operator of a model as a case of its own."""

import shlex
import warnings
from collections.abc import Iterator
from pathlib import Path

from chef.errors import Untestable
from chef.recipe.cook.builder import BuiltModel
from chef.testing.backends.runners import Compiler, Runner
from chef.testing.cases import BuiltCase
from chef.testing.checks.attempts import Attempts
from chef.testing.checks.standard import Standard
from chef.testing.checks.unpackers import fault_of_unpacker
from chef.testing.checks.values import check_values
from chef.testing.fixtures.data import graph_of
from chef.testing.fixtures.layers import Layers
from chef.testing.results import OperatorId, Result, Verdict
from chef.testing.settings import Settings


class LayerCases:
    """An operator that unpacks weights is a case only if it is to blame. Its readers are then tested without it."""

    def __init__(self, path: Path, graph: int, layers: Layers, runner: Runner, settings: Settings) -> None:
        """`graph` is the number that the layers' graph has in the file."""
        self._path, self._graph, self._layers, self._runner, self._settings = path, graph, layers, runner, settings
        self._standard = Standard.of(runner.traits(), None, settings)
        self._blamed: dict[int, bool] = {}

    def results(self) -> Iterator[Result]:
        layers = self._layers
        for number in layers.numbers:
            is_case = self._settings.selects(layers.name(number)) and (
                number not in layers.unpackers or self._is_to_blame(number)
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
        layers, runner, is_covered = self._layers, self._runner, True
        attempts = Attempts(self._path, name := layers.name(number), self._settings)

        def check() -> Verdict:
            nonlocal is_covered
            if number in layers.left:
                layer, model = None, layers.model(number)
            else:
                layer = layers.fixture(number, any(map(self._is_to_blame, layers.unpackers_for(number))))
                model = layer.model
            attempts.case = BuiltCase(name, BuiltModel(model, layers.traced.seed, None))
            if not (is_covered := self._settings.covers(model)):
                return Verdict()
            if isinstance(runner, Compiler):
                runner.compile(model)
                return Verdict()
            if layer is None:
                raise Untestable(f"chef has no answer: {layers.left[number]}")
            return check_values(runner, layer, self._standard)

        result = attempts.attempt(runner.name, check, runner.name)
        if result.status == "failed" and result.failure:
            place = [str(self._path), *["--graph", str(self._graph)] * bool(self._graph), "--op", str(number)]
            extract = shlex.join(["chef", "extract", *place, "-o", "layer.yaml"])
            failure = result.failure._replace(operator=OperatorId.of(graph_of(layers.traced), number))
            return result._replace(failure=failure, commands=result.commands | {"cut it out": extract})
        return result if is_covered else None
