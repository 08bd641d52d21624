"""Rewrites that follow from sums of products being linear."""

from typing import NamedTuple, cast

import numpy as np

from chef.arithmetics.common.fused_activation import CLAMPS, OPTION
from chef.model import Operator, Tensor
from chef.model.types import FLOAT32, Array, Shape
from chef.numerics.windows import Windows
from chef.ops.common.weighted_sum import WeightedSum
from chef.ops.registry import chef_of
from chef.passes.engine.transform import Declined, NodeTransform, label, operands, require_same_encoding, result_of

_ARITHMETIC = ("MUL", "DIV", "ADD", "SUB")
# Beyond this a factor may overflow or underflow on the way, which the folded form would not.
_LARGEST_FACTOR = 2.0**40
# A larger addend rounds away 1e-4 of a value near 1, and a step that subtracts it again uncovers that.
_LARGEST_ADDEND = 512


class _WithConstant(NamedTuple):
    """An arithmetic operator with one constant operand."""

    x: Tensor
    constant: Tensor
    values: Array  # in float64
    is_first: bool


class LinearTransform(NodeTransform):
    def with_constant(self, node: Operator) -> _WithConstant | None:
        first, second = operands(node)
        for x, constant in (first, second), (second, first):
            if (values := self.values(constant)) is not None and values.size and values.dtype.kind != "c":
                return _WithConstant(x, constant, values.astype(np.float64), constant is not second)
        return None

    def require_plain_floats(self, first: Operator, last: Operator) -> None:
        """The two may be computed as one, with other rounding."""
        if (kind := result_of(first).type) != FLOAT32:
            raise Declined(f"its {kind} values are rounded after each step")
        if first.activation != "NONE":
            raise Declined(f"{label(first)} applies {first.activation} in between")
        if last.activation not in ("NONE", *CLAMPS):
            raise Declined(f"kernels differ in what they make of the {last.activation} of {label(last)}")
        self.require_tolerance(last)

    def channels(self, node: Operator) -> int:
        kernel = operands(node)[1]
        shape = self.study.static_shape(kernel)
        if shape is None or 0 in shape or len(shape) != _layer(node).weights_rank:
            raise Declined(f"{kernel} is empty, or has no fixed shape")
        return shape[_layer(node).channel_axis]

    def weights(self, node: Operator) -> Array:
        """A copy, in float64."""
        tensor = operands(node)[1]
        values = self.values(tensor)
        if values is None or tensor.type != FLOAT32 or not values.size:
            raise Declined(f"{tensor} is not a dense float32 constant")
        return values.astype(np.float64)

    def bias(self, node: Operator) -> Array:
        op = self.study.shapes.node(node)
        if (tensor := op.optional("bias")) is None:
            return np.zeros(self.channels(node))
        if (values := self.values(node.inputs[op.position("bias")])) is None or values.size != self.channels(node):
            raise Declined(f"{tensor} is not a constant with one value for each channel")
        return values.astype(np.float64).ravel()

    def set_parameters(self, node: Operator, weights: Array | None, bias: Array) -> None:
        if not all(np.isfinite(values.astype(np.float32)).all() for values in (weights, bias) if values is not None):
            raise Declined("the new weights or bias would not be finite")
        if weights is not None:
            self.graph.set_constant(node, 1, weights)
        position = chef_of(node).positions["bias"]
        if any(node.inputs[position:]):
            if not np.array_equal(bias, self.bias(node)):
                self.graph.set_constant(node, position, bias)
        elif bias.any() or _layer(node).needs_bias:
            self.graph.set_input(node, position, self.graph.constant(f"{result_of(node).name}.bias", bias, FLOAT32))


def _is_layer(node: Operator | None) -> bool:
    """A FullyConnected, or a convolution over two axes."""
    return node is not None and isinstance(chef := chef_of(node), WeightedSum) and chef.weights_rank <= 4


def _layer(node: Operator) -> WeightedSum:
    return cast(WeightedSum, chef_of(node))


def _beside_weights(node: Operator, row: Array) -> Array:
    weights = operands(node)[1]
    spread = row if len(row) == 1 else _layer(node).beside_weights(weights.shape, row)
    if spread is None:
        raise Declined(f"the rows of {weights} do not line up with the last axis of the input")
    return spread


def _require_moderate(constant: Tensor, values: Array, smallest: float = 0) -> None:
    sizes = np.abs(values[values != 0])
    if not ((smallest <= sizes) & (sizes <= _LARGEST_FACTOR)).all():
        raise Declined(f"{constant} may cause an overflow, an underflow or a division by zero")


def _pads_itself(node: Operator) -> bool:
    return (node.options or {}).get("padding", "SAME") != "VALID" and operands(node)[1].shape[1:3] != (1, 1)


class FoldAffine(LinearTransform):
    """Folds Mul, Div, Add and Sub by a constant for each channel into the weights and bias before or after them."""

    def transform(self, node: Operator) -> bool:
        if node.code in _ARITHMETIC:
            return self._into_producer(node)
        return _is_layer(node) and self._into_consumer(node)

    def _affine(self, node: Operator, step: _WithConstant, sizes: Shape | None) -> tuple[Array, Array]:
        """The factor and the addend along the last axis, each of length 1 if the constant is."""
        self.require_no_growth(step.constant, step.x, sizes)
        rows = step.values.reshape(-1, *step.values.shape[-1:] or (1,))
        _require_moderate(step.constant, rows)
        if (rows != rows[0]).any():
            raise Declined(f"{step.constant} varies along another axis than that of the channels")
        row, ones = rows[0], np.ones_like(rows[0])
        if node.code in ("ADD", "SUB") and np.abs(row).max() > _LARGEST_ADDEND:
            raise Declined(f"{step.constant} is so large that adding it rounds small values")
        if node.code == "ADD":
            return ones, row
        if node.code == "SUB":
            return (-ones, row) if step.is_first else (ones, -row)
        if node.code == "DIV":
            if step.is_first:
                raise Declined(f'"{step.x.name}" is the divisor')
            row = 1 / row
            _require_moderate(step.constant, row)
        return row, 0 * ones

    def _into_producer(self, node: Operator) -> bool:
        if not any(_is_layer(self.producer(tensor)) for tensor in node.inputs):
            return False
        if (step := self.with_constant(node)) is None:
            return False
        producer = self.sole_producer(step.x)
        self.require_plain_floats(producer, node)
        channels = self.channels(producer)
        known = self.sizes(step.x) or (-1,) * (4 if chef_of(producer).images else 1)
        factor, addend = self._affine(node, step, (*known[:-1], channels))
        bias, weights = self.bias(producer), None
        if (factor != 1).any():
            weights = self.weights(producer)
            by_channel = np.moveaxis(weights, _layer(producer).channel_axis, -1)  # a view
            by_channel *= factor
        self.set_parameters(producer, weights, bias * factor + addend)
        return self.fuse(producer, node, **{OPTION: node.activation})

    def _into_consumer(self, node: Operator) -> bool:
        position = chef_of(node).positions["input"]
        earlier = self.producer(node.inputs[position], *_ARITHMETIC)
        if earlier is None or (step := self.with_constant(earlier)) is None:
            return False
        self.sole_producer(node.inputs[position])
        self.require_plain_floats(earlier, node)
        factor, addend = self._affine(earlier, step, None)
        if addend.any() and chef_of(node).images and (not _layer(node).meets_all_weights or _pads_itself(node)):
            return self.decline(f"it pads with zeros, to which {label(earlier)} adds nothing")
        bias, weights = self.bias(node), self.weights(node)
        factor, addend = _beside_weights(node, factor), _beside_weights(node, addend)
        others = tuple(axis for axis in range(weights.ndim) if axis != _layer(node).channel_axis)
        scaled = weights * factor if (factor != 1).any() else None
        self.set_parameters(node, scaled, bias + (weights * addend).sum(others))
        self.graph.set_input(node, position, step.x)
        self.graph.remember(node, [earlier, node])
        return True


class MergeFactors(LinearTransform):
    """Makes one Mul or Div of two that each have a constant: (x * a) / b -> x * (a / b), b / (x * a) -> (b / a) / x."""

    matches = ("MUL", "DIV")

    def transform(self, node: Operator) -> bool:
        second = self.with_constant(node)
        earlier = second and self.producer(second.x, *self.matches)
        if not second or not earlier or (first := self.with_constant(earlier)) is None:
            return False
        self.sole_producer(second.x)
        self.require_plain_floats(earlier, node)
        (inner, inner_power), (outer, outer_power) = _as_power(earlier, first), _as_power(node, second)
        try:
            fits = np.broadcast(inner, outer).size <= max(inner.size, outer.size)
        except ValueError:
            fits = False
        if not fits:
            return self.decline(f"{first.constant} and {second.constant} would broadcast to a larger constant")
        factor = outer * inner**outer_power
        _require_moderate(second.constant, factor, 1 / _LARGEST_FACTOR)
        constant = self.graph.constant(f"{result_of(node).name}.factor", factor, FLOAT32)
        code, inputs = ("MUL", [first.x, constant]) if inner_power == outer_power else ("DIV", [constant, first.x])
        return self.replace(node, code, inputs, [earlier], **{OPTION: node.activation})


def _as_power(node: Operator, step: _WithConstant) -> tuple[Array, int]:
    """The operator as factor * x ** power."""
    divides = node.code == "DIV"
    factor = np.asarray(1 / step.values if divides and not step.is_first else step.values)
    _require_moderate(step.constant, factor, 1 / _LARGEST_FACTOR)
    if divides and step.is_first and not factor.all():
        raise Declined(f"{step.constant} holds a zero")
    return factor, -1 if divides and step.is_first else 1


class MergeFullyConnected(LinearTransform):
    """dense(x, w1, b1) + dense(x, w2, b2) -> dense(x, w1 + w2, b1 + b2), and likewise for Sub and AddN."""

    matches = ("ADD", "SUB", "ADD_N")

    def transform(self, node: Operator) -> bool:
        layers = [layer for tensor in node.inputs if (layer := self.producer(tensor, "FULLY_CONNECTED"))]
        if len(layers) < len(node.inputs) or len({layer.inputs[0] for layer in layers}) > 1:
            return False
        for tensor, layer in zip(node.inputs, layers):
            self.sole_producer(tensor)
            self.require_plain_floats(layer, node)
        forms = {(operands(layer)[1].shape, self.study.shapes.node(layer).options["keep_num_dims"]) for layer in layers}
        if len(forms) > 1:
            return self.decline("its FullyConnected operands differ in shape, and are broadcast")
        kept, *others = layers
        sign = -1 if node.code == "SUB" else 1
        weights, bias = self.weights(kept), self.bias(kept)
        for layer in others:
            weights += sign * self.weights(layer)
            bias += sign * self.bias(layer)
        self.set_parameters(kept, weights, bias)
        self.graph.remember(kept, layers)
        return self.fuse(kept, node, **{OPTION: node.activation})


class FusePad(NodeTransform):
    """Makes a convolution's padding SAME in place of a Pad that adds just what SAME does."""

    matches = ("CONV_2D", "DEPTHWISE_CONV_2D")

    def transform(self, node: Operator) -> bool:
        padded, kernel = operands(node)[:2]
        pad = self.sole_producer(padded, "PAD", "PADV2")
        x, amounts, *filler = operands(pad)
        require_same_encoding(x, padded)
        zero = x.zero_point if x.is_quantized else 0
        if any((value := self.values(tensor)) is None or (value != zero).any() for tensor in filler):
            return self.decline(f"{label(pad)} does not pad with zeros")
        if x.type.is_float and kernel.type.is_integer:
            return self.decline("its hybrid kernel quantizes the padding with the image")
        if _pads_itself(node):
            return self.decline("it adds padding of its own")
        margins, sizes = self.values(amounts), self.sizes(x)
        if margins is None or sizes is None or self.study.static_shape(kernel) != kernel.shape:
            return self.decline(f"the shapes around {label(pad)} are not known")
        if margins.shape != (4, 2) or margins[[0, 3]].any():
            return self.decline(f"{label(pad)} pads the batch or the channels")
        options = self.study.shapes.node(node).options
        strides = options["stride_h"], options["stride_w"]
        dilations = options["dilation_h_factor"], options["dilation_w_factor"]
        # With a stride of 1, SAME adds the same to an image of any size, so 1 can stand for one that varies.
        same = Windows(tuple(map(abs, sizes[1:3])), kernel.shape[1:3], strides, "SAME", dilations)
        if any(size < 0 and stride > 1 for size, stride in zip(sizes[1:3], strides)):
            return self.decline(f'with a stride, what SAME adds depends on the size of "{x.name}", which may vary')
        before, after = margins[1:3].T.tolist()
        axes = zip(same.sizes, before, after, same.spans, same.strides)
        counts = tuple((size + first + last - span) // stride + 1 for size, first, last, span, stride in axes)
        if (tuple(before), counts) != (same.before, same.output):
            return self.decline(
                f"SAME adds {list(same.before)} before and {list(same.after)} after, unlike {label(pad)}"
            )
        node.inputs[0] = x
        self.graph.edit(node, padding="SAME")
        self.graph.remember(node, [pad, node])
        return True
