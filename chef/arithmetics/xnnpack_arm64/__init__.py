"""LiteRT's default interpreter on a Cortex-A76 or later."""

from chef.arithmetics.xnnpack import XNNPACK


class Arm64(XNNPACK):
    name = "xnnpack-arm64"


ARITHMETIC = Arm64()
