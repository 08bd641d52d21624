"""What a run of `chef test` is asked to do."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from chef.passes.pipeline import Pass

# An innermost pair of parentheses that is a whole term; others are part of a name, as in "model (1)".
_GROUP = re.compile(r"(^|\(|\b(?:and|or|not) )\(([^()]*)\)(?= ?\)| and | or |$)")
_HOLDS, _FAILS = "\1", "\0"  # stand for a group that is worked out


@dataclass(frozen=True)
class Settings:
    """The flags of `chef test`, but for `passes`, which stand in for those that the recipes name."""

    backends: tuple[str, ...] = ()
    optimizer: str | None = None
    passes: tuple[Pass, ...] | None = None
    select: str = ""
    assignments: tuple[tuple[str, str], ...] = ()  # as typed after --set
    data_root: Path | None = None
    seed: int | None = None
    arithmetic: str | None = None
    tolerance: float | None = None
    steps: int | None = None
    timeout: float = 60.0

    def selects(self, name: str) -> bool:
        """`select` has parts of names, in any case, joined by `and`, `or` and `not`, and grouped by parentheses."""

        def holds(term: str) -> bool:
            return not holds(term[4:]) if term.startswith("not ") else term == _HOLDS or term in name.lower()

        def any_holds(text: str) -> bool:
            return any(all(map(holds, choice.split(" and "))) for choice in text.strip().split(" or "))

        text, groups = " ".join(self.select.lower().split()).replace("( ", "("), 1
        while groups:
            text, groups = _GROUP.subn(lambda group: group[1] + (_HOLDS if any_holds(group[2]) else _FAILS), text)
        return self.select == name or any_holds(text)

    def command(self, path: Path, name: str, backend: str | None) -> str:
        """The one that repeats a case."""
        flags = ("optimizer", "data_root", "seed", "arithmetic", "tolerance", "steps")
        pairs = [("backend", backend), *((flag.replace("_", "-"), getattr(self, flag)) for flag in flags)]
        pairs += [("set", f"{key}={value}") for key, value in self.assignments]
        pairs += [("timeout", self.timeout)] * (self.timeout != Settings.timeout)
        words = [word for flag, value in pairs if value is not None for word in (f"--{flag}", str(value))]
        return shlex.join(["chef", "test", str(path), "-k", name, *words])
