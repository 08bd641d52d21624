"""The pytest plugin: `@pytest.mark.chef(PATH)` runs a test once for each case, with the fixture `chef_fixture`.

pytest loads it at every start, so it imports nothing of chef's until a test has the marker.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from chef.testing.fixtures.fixture import Fixture


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "chef(*paths, suite=None, params=None, seed=None, samples=1, arithmetic='litert', intermediates=False):"
        " run the test for each case of these recipes, models or folders, and hand it `chef_fixture`",
    )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """The markers on one test add up. Those of its class or module count only if it has none of its own."""
    marked = list(metafunc.definition.iter_markers_with_node("chef"))
    if not marked or "chef_fixture" not in metafunc.fixturenames:
        return
    from chef.errors import ChefError
    from chef.testing.cases import distinct_names

    folder, nearest = metafunc.definition.path.parent, marked[0][0]
    markers = [marker for node, marker in marked if node is nearest]
    # Decorators are listed from the inside out.
    markers = markers[::-1] if nearest is metafunc.definition else markers
    try:
        cases = [case for marker in markers for case in _cases(folder, *marker.args, **marker.kwargs)]
    except ChefError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    names = distinct_names((path, name) for path, name, _ in cases)
    ids = [names[path, name] for path, name, _ in cases]
    metafunc.parametrize("chef_fixture", [make for *_, make in cases], ids=ids, indirect=True)


def _cases(
    folder: Path,
    *paths: object,
    suite: str | None = None,
    params: Mapping[str, Any] | None = None,
    seed: int | None = None,
    samples: int = 1,
    arithmetic: str = "litert",
    intermediates: bool = False,
    **unknown: object,
) -> Iterator[tuple[Path, str, Callable[[], "Fixture"]]]:
    """Nothing is built yet: under pytest-xdist every worker collects all cases, and runs few."""
    from chef.errors import ChefError, suggest
    from chef.recipe.selection.choice import Choice
    from chef.testing.cases import Builder, build_case, builders, files_in

    def make(build: Builder) -> "Fixture":
        return build(seed, arithmetic).fixture(samples, arithmetic=arithmetic, intermediates=intermediates)

    for keyword in unknown:
        raise ChefError(f'the marker chef has no keyword "{keyword}"{suggest(keyword, _cases.__kwdefaults__ or ())}')
    if not paths and not suite:
        raise ChefError("the marker chef needs a path or a suite")
    places = []
    for given in paths:
        if not isinstance(given, str | os.PathLike):
            hint = "chef.fixture takes a dict" if isinstance(given, Mapping) else "unpack several with *"
            raise ChefError(f"the marker chef takes paths, not a {type(given).__name__}; {hint}")
        places.append(folder / given)
    for path in files_in(places):
        yield from ((path, name, partial(make, build)) for name, build in builders(path, params).items())
    if suite:
        choice = Choice(suites=(suite,), assignments=tuple((key, str(value)) for key, value in (params or {}).items()))
        chosen = [(path, case) for path in files_in(choice.suite_folders) for case in choice.cases_in(path).values()]
        if not chosen:
            raise ChefError(f"no case of the suite {suite} has the params {params}")
        yield from ((path, case.id, partial(make, partial(build_case, case, None))) for path, case in chosen)


@pytest.fixture
def chef_fixture(request: pytest.FixtureRequest) -> "Fixture":
    """One case of the test's `chef` marker: `.model`, `.inputs`, `.outputs`, `.check(outputs)`, `.save(folder)`."""
    from chef.errors import ChefError, Untestable
    from chef.testing.fixtures.weak_outputs import warn_if_weak

    if not hasattr(request, "param"):
        pytest.fail("chef_fixture needs @pytest.mark.chef(PATH) on the test", pytrace=False)
    try:
        return warn_if_weak(request.param())
    except Untestable as error:
        pytest.skip(str(error))
    except ChefError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
