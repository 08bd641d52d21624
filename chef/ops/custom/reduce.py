"""TensorFlow's All."""

from typing import TYPE_CHECKING

import numpy as np

from chef.model.types import INT32, INT64
from chef.ops.custom.base import TflchefCustom
from chef.ops.registry import register
from chef.ops.tflite.reduce import Logical

if TYPE_CHECKING:
    from chef.schemas.messages import Operation


@register
class All(TflchefCustom, Logical):
    """TensorFlow's All: whether every element over the axes is true."""

    table = None
    axis_types = (INT32, INT64)
    ufunc = np.logical_and
    builtin, builtin_options = "REDUCE_ALL", {"keep_dims": "keep_dims"}

    def tflchef_payload(self, operation: "Operation") -> bytes:
        from flatbuffers import flexbuffers

        builder = flexbuffers.Builder()
        with builder.Map():
            builder.Int("Tidx", 2)
            builder.Bool("keep_dims", operation.all_options.keep_dims)
        return bytes(builder.Finish())
