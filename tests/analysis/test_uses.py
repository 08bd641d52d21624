"""Who gives and reads a tensor, and which tensors are used."""

from chef.analysis import uses
from chef.model import Blocks, Operator, Quantization, Subgraph, Tensor


def test_producers_and_readers():
    x, y, z = Tensor("x"), Tensor("y"), Tensor("z")
    square, again = Operator("MUL", [x, x], [y]), Operator("SPLIT", [None, x], [y, None, z])
    assert uses.producers(Subgraph([x, y, z], [square, again])) == {y: 0, z: 1}
    readers = uses.readers([square, again])
    assert (readers[x], readers[y]) == ([(square, 0), (square, 1), (again, 1)], [])


def test_block_parameters_are_used_with_their_tensor_even_in_a_circle():
    x, y, weights, scales, inner, spare = (Tensor(name) for name in ("x", "y", "weights", "scales", "inner", "spare"))
    weights.quant, scales.quant = Quantization(blocks=Blocks(scales)), Quantization(blocks=Blocks(inner, weights))
    graph = Subgraph([x, y, weights, scales, inner, spare], [Operator("DEQUANTIZE", [weights], [y])], [x, None], [y])
    assert uses.used_tensors(graph) == {x, y, weights, scales, inner}
