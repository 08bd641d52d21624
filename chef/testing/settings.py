"""What a run of `chef test` is asked to do."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from chef.passes.pipeline import Pass
from chef.recipe.selection.choice import Choice


@dataclass(frozen=True)
class Settings(Choice):
    """The flags of `chef test`, but for `passes`, which stand in for those that the recipes name."""

    backends: tuple[str, ...] = ()
    optimizer: str | None = None
    passes: tuple[Pass, ...] | None = None
    seed: int | None = None
    arithmetic: str | None = None
    tolerance: float | None = None
    steps: int | None = None
    timeout: float = 60.0

    def command(self, path: Path, name: str, backend: str | None, verb: str = "test") -> str:
        """The one that repeats a case, or takes it up."""
        suite = self.suite_folders.get(path.parent)
        flags = self.flags(backend, with_assignments=not suite)
        return shlex.join(["chef", verb, *(["--suite", suite] if suite else [str(path)]), "-k", name, *flags])

    def flags(self, backend: str | None, with_assignments: bool = True) -> list[str]:
        """Those that decide what comes of a case."""
        names = ("optimizer", "data_root", "seed", "arithmetic", "tolerance", "steps")
        pairs = [("backend", backend), *((name.replace("_", "-"), getattr(self, name)) for name in names)]
        pairs += [("set", f"{key}={value}") for key, value in self.assignments if with_assignments]
        pairs += [("profile", self.profile.path)] if self.profile else []
        pairs += [("timeout", self.timeout)] * (self.timeout != Settings.timeout)
        return [word for flag, value in pairs if value is not None for word in (f"--{flag}", str(value))]
