"""`chef test`: finds the cases, and spreads them over processes."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache, partial
from itertools import starmap
from pathlib import Path

from chef.formats.containers.paths import case_name
from chef.numerics.comparison import Tolerance
from chef.processes.pool import spread
from chef.recipe.syntax.suffixes import is_recipe
from chef.testing.backends.runners import runner_for
from chef.testing.cases import files_in
from chef.testing.checks.checker import CaseChecker
from chef.testing.checks.optimizers import OWN_PASSES, optimizer_command
from chef.testing.results import Result
from chef.testing.settings import Settings

Progress = Callable[[int, int], None]  # takes the number of cases that are done, and of all


def run_tests(
    paths: Sequence[Path], settings: Settings, jobs: int = 1, progress: Progress | None = None
) -> Generator[Result, None, None]:
    """The results for recipes, models, folders and the settings' suites, in the same order for any number of jobs."""
    paths = files_in([*paths, *settings.suite_folders])
    settings = settings.among(paths)
    with closing(Session(settings)) as session, ExitStack() as stack:
        cases = [(path, name) for path in paths for name in session.selected(path)]
        by_case: Iterable[Iterable[Result]] = starmap(session.test, cases)
        if min(jobs, len(cases)) > 1:
            by_case = stack.enter_context(closing(spread(partial(_test_in_job, settings), cases, jobs)))
        has_results = False
        for done, results in enumerate(by_case):
            for result in results:
                has_results = True
                yield result
                if progress:
                    progress(done, len(cases))
        if not has_results:
            has_layers = not settings.backends and not all(is_recipe(path) for path, _ in cases)
            raise settings.selects_nothing("; a model's layers are cases only with a --backend" * has_layers)


class Session:
    """Keeps the backends' workers from case to case. Making one checks the settings, and starts nothing."""

    def __init__(self, settings: Settings) -> None:
        Tolerance().overridden(settings.tolerance, settings.steps)
        if settings.optimizer is not None and settings.optimizer != OWN_PASSES:
            optimizer_command(settings.optimizer)
        self.settings = settings
        self.runners = [runner_for(name, settings.timeout) for name in dict.fromkeys(settings.backends)]

    def selected(self, path: Path) -> list[str]:
        """The ids of a file's cases. A model stays for the sake of its layers, and a broken file to be reported."""
        settings = self.settings
        if (names := settings.ids_in(path)) is not None:
            return [*filter(settings.selects, names)]
        return [case_name(path)] if settings.selects(case_name(path)) or not settings.is_whole_id else []

    def test(self, path: Path, name: str) -> Iterator[Result]:
        return CaseChecker(path, name, self.settings).results(self.runners)

    def close(self) -> None:
        for runner in self.runners:
            runner.close()


@cache
def _session_of_job(settings: Settings) -> Session:
    """Its workers end with the job's process, as all do that `processes.Child` starts."""
    return Session(settings)


def _test_in_job(settings: Settings, case: tuple[Path, str]) -> list[Result]:
    return list(_session_of_job(settings).test(*case))
