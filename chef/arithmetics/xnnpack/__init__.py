"""LiteRT's default interpreter on x86-64: the XNNPACK delegate, and the kernels that it falls back to."""

from chef.arithmetics.optimized import Optimized


class XNNPACK(Optimized):
    name = "xnnpack"


ARITHMETIC = XNNPACK()
