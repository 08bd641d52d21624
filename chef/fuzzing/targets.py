"""What is under test, a backend or an optimizer, and how it judges one specimen: as `chef test` does."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import replace

from chef.errors import ChefError, Untestable
from chef.fuzzing.specimen import Specimen
from chef.numerics.comparison import Tolerance
from chef.schemas import messages
from chef.testing.backends.base import Traits
from chef.testing.backends.runners import Compiler, runner_for
from chef.testing.checks import optimizers
from chef.testing.checks.attempts import verdict_of
from chef.testing.checks.diagnosis import check_backend
from chef.testing.checks.standard import Standard
from chef.testing.fixtures.fixture import Fixture
from chef.testing.results import Verdict
from chef.testing.settings import Settings

OWN_PASSES = optimizers.OWN_PASSES


class Target(ABC):
    name: str  # of its check, in results

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def verdict(self, specimen: Specimen) -> Verdict:
        """A specimen that chef itself cannot run is a skip."""
        with warnings.catch_warnings(action="ignore"):
            return verdict_of(lambda: self._check(specimen), lambda: specimen.model, self._is_claimed(specimen))

    def arithmetic(self) -> str:
        return self.settings.arithmetic or "litert"

    def standard(self, stated_tolerance: float | None) -> Standard:
        return Standard.of(Traits(), stated_tolerance, self.settings)

    def close(self) -> None:  # noqa: B027
        """End its process."""

    def renew(self) -> None:  # noqa: B027
        """The next verdict comes from a fresh process."""

    @abstractmethod
    def with_settings(self, settings: Settings) -> "Target":
        """Another one, with a process of its own."""

    @abstractmethod
    def _check(self, specimen: Specimen) -> Verdict | None: ...

    def _is_claimed(self, specimen: Specimen) -> bool:
        return False

    def _fixture(self, specimen: Specimen) -> Fixture:
        arithmetic = self.arithmetic()
        try:
            return specimen.fixture(arithmetic)
        except ChefError as error:
            raise Untestable(f"chef has no answer: {error}") from None


class BackendTarget(Target):
    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__(settings)
        self.name, self._runner = name, runner_for(name, settings.timeout)

    def arithmetic(self) -> str:
        """Raises a ChefError if the backend does not start."""
        return self.settings.arithmetic or self._runner.traits().arithmetic

    def standard(self, stated_tolerance: float | None) -> Standard:
        return Standard.of(self._runner.traits(), stated_tolerance, self.settings)

    def close(self) -> None:
        self._runner.close()

    def renew(self) -> None:
        self._runner.renew()

    def with_settings(self, settings: Settings) -> Target:
        return BackendTarget(self.name, settings)

    def _check(self, specimen: Specimen) -> Verdict | None:
        if isinstance(self._runner, Compiler):
            self._runner.compile(specimen.model)
            return None
        standard = self.standard(specimen.stated_tolerance)
        return check_backend(self._runner, self._fixture(specimen), standard)

    def _is_claimed(self, specimen: Specimen) -> bool:
        return self.settings.profile is not None and self.settings.covers(specimen.model)


class OptimizerTarget(Target):
    name = "optimize"

    def __init__(self, command: str, settings: Settings) -> None:
        super().__init__(settings)
        self.command = command
        if command != OWN_PASSES:
            optimizers.optimizer_command(command)

    def with_settings(self, settings: Settings) -> Target:
        return OptimizerTarget(self.command, settings)

    def _check(self, specimen: Specimen) -> None:
        fixture, settings = self._fixture(specimen), self.settings
        if settings.tolerance is not None:
            fixture = replace(fixture, stated_tolerance=settings.tolerance)
        if self.command == OWN_PASSES:
            wanted = specimen.optimization or messages.Optimization()
            optimizers.by_passes(fixture, wanted, settings.passes, is_strict=not settings.optimizer)
        else:
            optimizers.by_program(fixture, messages.Optimization(), self.command, settings.timeout)


def targets_of(settings: Settings) -> list[Target]:
    """Checks the settings, and starts nothing."""
    Tolerance().overridden(settings.tolerance, settings.steps)
    backends: list[Target] = [BackendTarget(name, settings) for name in dict.fromkeys(settings.backends)]
    return backends if settings.optimizer is None else [OptimizerTarget(settings.optimizer, settings), *backends]
