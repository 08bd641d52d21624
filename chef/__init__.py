"""Build TFLite test models from short recipes, recover recipes from models, and get their exact answers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chef.api import load, optimize, run
    from chef.errors import ChefError, ChefWarning
    from chef.model.graph import Model
    from chef.passes.transform import NodeTransform
    from chef.runtime.runner import Runtime

__all__ = ["ChefError", "ChefWarning", "Model", "NodeTransform", "Runtime", "load", "optimize", "run"]

# Imported on first use, so that `chef --help` and pytest's start-up do not pay for NumPy.
_HOMES = {
    "ChefError": "errors",
    "ChefWarning": "errors",
    "Model": "model.graph",
    "NodeTransform": "passes.transform",
    "Runtime": "runtime.runner",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'chef' has no attribute '{name}'")
    return getattr(import_module(f"chef.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
