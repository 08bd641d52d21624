"""Runs fixtures on backends, each in another process, so that a crash or a hang costs one case."""

import math
import os
import pickle
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from chef import files
from chef.errors import ChefError, Invalid, Untestable, count, suggest
from chef.model import Model, Tensor
from chef.model.packing import pack, unpack
from chef.model.types import STRING, Array
from chef.processes import programs
from chef.processes.outcomes import Crash, Timeout
from chef.testing.backends.base import NEXT_FORK, Traits
from chef.testing.fixtures import folders
from chef.testing.fixtures.data import FixtureData, tensors_of

ENTRY_POINTS = "chef.backends"
_INTERPRETER = "ai_edge_litert.interpreter"
# Name: the class, and the package and module that it needs.
_BUILTIN = {
    "numpy": ("NumPy", "", "numpy"),
    "litert": ("LiteRT", "ai-edge-litert", _INTERPRETER),
    "litert-optimized": ("OptimizedLiteRT", "ai-edge-litert", _INTERPRETER),
    "litert-default": ("DefaultLiteRT", "ai-edge-litert", _INTERPRETER),
    "xnnpack": ("XNNPACK", "ai-edge-litert", _INTERPRETER),
    "gpu": ("GPU", "ai-edge-litert", "ai_edge_litert"),
    "gpu-fp16": ("HalfPrecisionGPU", "ai-edge-litert", "ai_edge_litert"),
    "tflm": ("TFLM", "tflite-micro", "tflite_micro.python.tflite_micro.runtime"),
}
_START_SECONDS = 120.0


class Runner(ABC):
    """Its methods raise Unsupported for a skip, and any other ChefError for a failure."""

    def __init__(self, name: str, timeout: float) -> None:
        self.name, self.timeout = name, timeout

    def traits(self) -> Traits:
        return Traits()

    @abstractmethod
    def run(self, fixture: FixtureData) -> list[list[Array]]:
        """The outputs of each sample."""

    def renew(self) -> None:
        """The next run is in a fresh process."""
        self.close()

    def close(self) -> None:  # noqa: B027
        """End any process that is kept between runs."""


def runner_for(name: str, timeout: float) -> Runner:
    """Starts nothing yet."""
    if name.startswith("exec:"):
        return Program(name, timeout)
    if name.startswith("compile:"):
        return Compiler(name, timeout)
    if ":" in name:
        return Worker(name, timeout, _checked_class(name))
    if name in _BUILTIN:
        kind, package, module = _BUILTIN[name]
        if not find_spec(module.partition(".")[0]):
            raise ChefError(f"the backend {name} needs a package that is not installed: pip install {package}")
        return Worker(name, timeout, f"chef.testing.backends.builtin:{kind}", module if sys.platform == "linux" else "")
    from importlib.metadata import entry_points

    installed = {entry.name: f"{entry.module}:{entry.attr}" for entry in entry_points(group=ENTRY_POINTS)}
    if name not in installed:
        raise ChefError(
            f'unknown backend "{name}"{suggest(name, [*_BUILTIN, *installed, "exec:COMMAND", "compile:COMMAND"])}'
        )
    return Worker(name, timeout, installed[name])


def _checked_class(name: str) -> str:
    place, _, kind = name.rpartition(":")
    words = kind.split(".") + ([] if place.endswith(".py") else place.split("."))
    if not all(word.isidentifier() for word in words):
        forms = "exec:COMMAND, compile:COMMAND, package.module:Class or file.py:Class"
        raise ChefError(f'unknown backend "{name}"; one with a colon is {forms}')
    if place.endswith(".py") and not Path(place).is_file():
        raise ChefError(f"{place}: there is no such file")
    return name


class Worker(Runner):
    """A Python backend. Its process serves case after case, and is replaced when it dies.

    `library` is for one of chef's own, which is known to start no process and so can run in a fork.
    """

    def __init__(self, name: str, timeout: float, target: str, library: str = "") -> None:
        super().__init__(name, timeout)
        self._target, self._library = target, library
        self._is_serving = False
        self._process: programs.Child | None = None
        self._traits = Traits()
        self._start_error: ChefError | None = None

    def traits(self) -> Traits:
        if not self._is_serving and self._start_error is None:
            try:
                self._start()
            except ChefError as error:
                self._start_error = error
                self.close()
        if self._start_error:
            raise self._start_error.with_traceback(None)
        return self._traits

    def run(self, fixture: FixtureData) -> list[list[Array]]:
        self.traits()
        if fixture.model.external_buffers:
            raise Untestable("a Python backend gets the model's bytes alone, and its weights are in other files")
        self._log.seek(0)
        self._log.truncate()
        inputs = [list(sample.inputs.values()) for sample in fixture.samples]
        return self._ask(pickle.dumps((bytes(fixture.model), inputs)), self.timeout)

    def _start(self) -> None:
        request = NEXT_FORK if self._process else b""
        if not self._process:
            self._launch()
        self._is_serving = True
        self._traits = self._ask(request, max(self.timeout, _START_SECONDS))

    def _launch(self) -> None:
        self._log: IO[bytes] = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._process = programs.Child(
            [sys.executable, "-u", "-P", "-m", "chef.testing.backends.worker", self._target, self._library],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        self._watchdog = programs.Watchdog(self._process)

    def _ask(self, request: bytes, timeout: float) -> Any:
        process: Any = self._process
        watchdog = self._watchdog
        watchdog.allow(timeout)
        try:
            process.stdin.write(request)
            process.stdin.flush()
            answer: Any = pickle.load(process.stdout)
            if isinstance(answer, int):
                self._is_serving = False
                answer = Crash(programs.with_log(programs.ending(answer), programs.read_log(self._log)))
        except (EOFError, OSError, pickle.UnpicklingError):
            status = process.wait()
            kind, what = (
                (Timeout, programs.overdue(timeout)) if watchdog.has_fired else (Crash, programs.ending(status))
            )
            answer = kind(programs.with_log(what, programs.read_log(self._log)))
        except KeyboardInterrupt:  # which does not reach the worker's own session
            self.close()
            raise
        finally:
            watchdog.allow(math.inf)
        if process.poll() is not None:
            self.close()
        if isinstance(answer, ChefError):
            raise answer
        return answer

    def renew(self) -> None:
        if not self._library:
            self.close()
        elif self._is_serving:
            with suppress(Crash, Timeout):
                self._ask(pickle.dumps(None), self.timeout)

    def close(self) -> None:
        if process := self._process:
            self._process, self._is_serving = None, False
            self._watchdog.close()
            process.stop()
            with suppress(BrokenPipeError), self._log, process:  # leaving `process` closes its pipes
                pass


class Program(Runner):
    """The user's own program, as `exec:COMMAND`. docs/testing.md has the protocol."""

    def __init__(self, name: str, timeout: float) -> None:
        super().__init__(name, timeout)
        self._words = programs.parse_command(name.removeprefix("exec:"))

    def run(self, fixture: FixtureData) -> list[list[Array]]:
        with tempfile.TemporaryDirectory(prefix="chef-") as folder:
            model, inputs, outputs = (Path(folder, name) for name in (folders.MODEL, "inputs", "outputs"))
            fixture.model.save(model)
            given = {inputs / name: [pack(value, t.type)] for name, value, t in folders.stored(fixture, 0, "raw")}
            files.write_together(given | {inputs / folders.MANIFEST: [folders.manifest(fixture, "raw")]})
            outputs.mkdir()
            programs.run_program([*self._words, str(model), str(inputs), str(outputs)], self.timeout)
            read = (_read_output(outputs / name, value, t) for name, value, t in folders.stored(fixture, 1, "raw"))
            return [[next(read) for _ in tensors_of(fixture)[1]] for _ in fixture.samples]


class Compiler(Runner):
    """The user's own program, as `compile:COMMAND`: it takes or refuses a model, and gives no values."""

    def __init__(self, name: str, timeout: float) -> None:
        super().__init__(name, timeout)
        self._words = programs.parse_command(name.removeprefix("compile:"))

    def compile(self, model: Model) -> None:
        with tempfile.TemporaryDirectory(prefix="chef-") as folder:
            model.save(path := Path(folder, folders.MODEL))
            programs.run_program([*self._words, str(path)], self.timeout)

    def run(self, fixture: FixtureData) -> list[list[Array]]:
        raise Untestable("a compiler gives no values")


def _read_output(path: Path, expected: Array, tensor: Tensor) -> Array:
    if not path.is_file():
        raise ChefError(f"it wrote no {path.name}")
    size = tensor.type.byte_size(expected.size)
    if tensor.type != STRING and (found := path.stat().st_size) != size:
        raise ChefError(f"its {path.name} has {count(found, 'byte')}, and {tensor} has {size:,}")
    try:
        return unpack(path.read_bytes(), tensor.type, expected.size).reshape(expected.shape)
    except Invalid as error:
        raise ChefError(f"its {path.name}: {error}") from None
