"""Build TFLite test models from short recipes, recover recipes from models, and get their exact answers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chef.api import build, cases, diff, extract, fixture, load, optimize, recover, run
    from chef.errors import ChefError, ChefWarning, Invalid, Unsupported
    from chef.model import Model
    from chef.model.types import TensorType
    from chef.ops.base import OpChef
    from chef.ops.registry import register
    from chef.passes.engine.transform import NodeTransform
    from chef.recipe.cases import Case
    from chef.recipe.recipe import Recipe
    from chef.runtime.runner import Runtime
    from chef.testing.backends.base import Backend
    from chef.testing.fixtures.fixture import Fixture

__all__ = [
    "Backend",
    "Case",
    "ChefError",
    "ChefWarning",
    "Fixture",
    "Invalid",
    "Model",
    "NodeTransform",
    "OpChef",
    "Recipe",
    "Runtime",
    "TensorType",
    "Unsupported",
    "build",
    "cases",
    "diff",
    "extract",
    "fixture",
    "load",
    "optimize",
    "recover",
    "register",
    "run",
]

# Imported on first use, so that `chef --help` and pytest's start-up do not pay for NumPy.
_HOMES = {
    "Backend": "testing.backends.base",
    "Case": "recipe.cases",
    "ChefError": "errors",
    "ChefWarning": "errors",
    "Fixture": "testing.fixtures.fixture",
    "Invalid": "errors",
    "Model": "model",
    "NodeTransform": "passes.engine.transform",
    "OpChef": "ops.base",
    "Recipe": "recipe.recipe",
    "Runtime": "runtime.runner",
    "TensorType": "model.types",
    "Unsupported": "errors",
    "register": "ops.registry",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'chef' has no attribute '{name}'")
    return getattr(import_module(f"chef.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
