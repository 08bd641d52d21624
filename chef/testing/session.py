"""`chef test`: finds the cases, and spreads them over processes."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache, partial
from itertools import chain, starmap
from pathlib import Path

from chef.errors import ChefError
from chef.numerics.comparison import Tolerance
from chef.processes.pool import spread
from chef.recipe.syntax.suffixes import is_recipe
from chef.testing.backends.runners import runner_for
from chef.testing.cases import typed_builders
from chef.testing.checks.checker import CaseChecker
from chef.testing.checks.optimizers import optimizer_command
from chef.testing.results import Result
from chef.testing.settings import Settings


def run_tests(paths: Sequence[Path], settings: Settings, jobs: int = 1) -> Generator[Result, None, None]:
    """The results for files of recipes and models, in the same order for any number of jobs."""
    with closing(Session(settings)) as session, ExitStack() as stack:
        cases = [(path, name) for path in paths for name in session.selected(path)]
        if min(jobs, len(cases)) > 1:
            by_case = stack.enter_context(closing(spread(partial(_test_in_job, settings), cases, jobs)))
            results = chain.from_iterable(by_case)
        else:
            results = chain.from_iterable(starmap(session.test, cases))
        if (first := next(results, None)) is None:
            hint = "; a model's layers are cases only with a --backend" if cases and not settings.backends else ""
            raise ChefError(f'-k "{settings.select}" selects no case{hint}')
        yield first
        yield from results


class Session:
    """Keeps the backends' workers from case to case. Making one checks the settings, and starts nothing."""

    def __init__(self, settings: Settings) -> None:
        Tolerance().overridden(settings.tolerance, settings.steps)
        if settings.optimizer is not None:
            optimizer_command(settings.optimizer)
        self.settings = settings
        self.runners = [runner_for(name, settings.timeout) for name in dict.fromkeys(settings.backends)]
        typed_builders.cache_clear()
        self.builders = partial(typed_builders, assignments=settings.assignments, data_root=settings.data_root)

    def selected(self, path: Path) -> list[str]:
        """The ids of a file's cases. A model is always among them, since one of its layers may be selected."""
        try:
            found = self.builders(path)
        except ChefError:
            return [path.stem]  # which fails when it is tested
        if self.settings.select in found:
            return [self.settings.select]
        return [name for name in found if not is_recipe(path) or self.settings.selects(name)]

    def test(self, path: Path, name: str) -> Iterator[Result]:
        checker = CaseChecker(path, name, lambda: self.builders(path)[name](self.settings.seed), self.settings)
        return checker.results(self.runners)

    def close(self) -> None:
        for runner in self.runners:
            runner.close()


@cache
def _session_of_job(settings: Settings) -> Session:
    """Its workers end with the job's process, as all do that `processes.Child` starts."""
    return Session(settings)


def _test_in_job(settings: Settings, case: tuple[Path, str]) -> list[Result]:
    return list(_session_of_job(settings).test(*case))
