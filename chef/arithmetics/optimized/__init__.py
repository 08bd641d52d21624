"""LiteRT's optimized builtin kernels on x86-64 with AVX2, to which XNNPACK leaves what it does not take."""

from collections.abc import Sequence
from types import ModuleType

from chef.arithmetics.litert import LiteRT


class Optimized(LiteRT):
    name = "litert-optimized"
    modules: Sequence[ModuleType] = (*LiteRT.modules,)
