"""What a run of `chef fuzz` is asked to do."""

from dataclasses import dataclass
from pathlib import Path

from chef.fuzzing.generating.cases import Generator
from chef.fuzzing.generating.forms import Menu
from chef.testing.settings import Settings


@dataclass(frozen=True)
class Search:
    """It ends at `count` cases or after `seconds`, whichever comes first."""

    judging: Settings
    folder: Path
    ops: tuple[str, ...] = ()
    precisions: tuple[str, ...] = ()
    operators: range = range(1, 2)
    seed: int = 0
    count: int | None = None
    seconds: float | None = None
    jobs: int = 1

    def generator(self) -> Generator:
        menu = Menu(self.ops, self.precisions, self.judging.profile)
        return Generator(menu, self.seed, has_patterns=self.judging.optimizer is not None)
