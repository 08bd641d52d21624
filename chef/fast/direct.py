"""NumPy's compiled functions without their Python wrappers, which take as long as the work on a small tensor."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np


def _compiled(module: str, name: str, wrapper: Callable[..., Any]) -> Callable[..., Any]:
    """Their place is not public, so the wrapper stands in wherever it has changed."""
    try:
        return getattr(import_module(f"numpy._core.{module}"), name, wrapper)
    except ImportError:
        return wrapper


clip = _compiled("umath", "clip", np.clip)
einsum = _compiled("multiarray", "c_einsum", np.einsum)
