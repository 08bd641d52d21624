"""The pytest plugin: `@pytest.mark.chef(PATH)` runs a test once for each case, with the fixture `chef_fixture`.

pytest loads it at every start, so it imports nothing of chef's until a test has the marker.
"""

import os
from collections import Counter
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
    if marker := metafunc.definition.get_closest_marker("chef"):
        from chef.errors import ChefError

        try:
            cases = list(_cases(metafunc.definition.path.parent, *marker.args, **marker.kwargs))
        except ChefError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        uses = Counter(name for _, name, _ in cases)
        ids = [name if uses[name] == 1 else f"{path.parent.name}/{name}" for path, name, _ in cases]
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
    from chef.recipe.suites import suite_folder
    from chef.testing.cases import Builder, builders, files_in

    def make(build: Builder) -> "Fixture":
        return build(seed).fixture(samples, arithmetic=arithmetic, intermediates=intermediates)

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
    for path in files_in([*places, *([suite_folder(suite)] if suite else [])]):
        yield from ((path, name, partial(make, build)) for name, build in builders(path, params).items())


@pytest.fixture
def chef_fixture(request: pytest.FixtureRequest) -> "Fixture":
    """One case of the test's `chef` marker: `.model`, `.inputs`, `.outputs`, `.check(outputs)`, `.save(folder)`."""
    from chef.errors import ChefError
    from chef.testing.fixtures.weak_outputs import warn_if_weak

    if not hasattr(request, "param"):
        pytest.fail("chef_fixture needs @pytest.mark.chef(PATH) on the test", pytrace=False)
    try:
        return warn_if_weak(request.param())
    except ChefError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
