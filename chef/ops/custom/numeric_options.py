"""The base of the custom ops whose options are a FlexBuffers map of numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from chef.errors import Invalid, shortened
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_known_options

_LARGEST = (1 << 31) - 1  # stock kernels keep their integers in an int


class NumericOptions(OpChef):
    """A recipe gets `defaults` for what it leaves out. What a payload leaves out is 0, as stock kernels read it."""

    code = "CUSTOM"
    option_types: Mapping[str, type]  # bool, int or float

    def encode_payload(self, options: Mapping[str, Any]) -> bytes:
        """Floats have 32 bits, which is all that some kernels read."""
        require_known_options(options, self.option_types)
        stated = self.defaults | dict(options)
        return super().encode_payload({name: self._typed(name, value) for name, value in stated.items()})

    def number(self, op: Node, name: str, least: float = -_LARGEST) -> Any:
        if (value := self._typed(name, op.options.get(name, 0))) < least:
            raise Invalid(f"its {name} must be at least {least}, not {value}", option=name)
        return value

    def _typed(self, name: str, value: object) -> Any:
        if not isinstance(value, int | float) or not abs(value) <= _LARGEST:
            raise Invalid(
                f"its {name} must be a number between -2^31 and 2^31, not {shortened(repr(value))}", option=name
            )
        kind = self.option_types[name]
        return float(np.float32(value)) if kind is float else kind(value)
