"""MediaPipe's transposed convolution, by the products of the builtin."""

from typing import cast

import numpy as np

from chef.fast.blas import overflow_test
from chef.fast.finishing import Finish, Pass
from chef.fast.layers import FloatLayer
from chef.fast.paths import speeds_up
from chef.fast.products import Scattering
from chef.ops.base import Kernel, Node
from chef.ops.custom.mediapipe.transpose_conv import Convolution2DTransposeBias


@speeds_up(Convolution2DTransposeBias)
def transposed_with_bias(op: Node, definition: Kernel) -> Kernel | None:
    if not op.output().size:
        return None
    windows, weights, bias = cast(Convolution2DTransposeBias, op.chef).windows(op), op.value(1), op.value(2)
    product = Scattering(op.output().shape, windows, np.moveaxis(weights, 0, -1))
    return FloatLayer(op, definition, product, Finish([Pass(np.add, bias)], np.float32), overflow_test(weights, bias))
