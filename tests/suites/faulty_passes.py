"""Passes with the faults that optimizers commonly have. As a program: faulty_passes.py PASS IN OUT"""

import sys

import chef

CLAMPS = ("RELU", "RELU6", "RELU_N1_TO_1")


class IgnoresOtherUses(chef.NodeTransform):
    """Whoever else needs the receiver's result gets it clamped."""

    matches = CLAMPS

    def transform(self, node):
        receiver = self.producer(node.inputs[0], "CONV_2D")
        if not receiver or receiver.activation != "NONE":
            return False
        self.graph.edit(receiver, fused_activation_function=node.code)
        self.bypass(node, node.inputs[0])
        return True


class FusesTanh(chef.NodeTransform):
    """The schema has a name for it, and stock kernels ignore it."""

    matches = "TANH"

    def transform(self, node):
        return self.fuse(self.sole_producer(node.inputs[0]), node, fused_activation_function="TANH")


class ScalesInPlace(chef.NodeTransform):
    """Whatever shares the weights is scaled too."""

    matches = "MUL"

    def transform(self, node):
        layer, factor = self.sole_producer(node.inputs[0], "CONV_2D"), self.values(node.inputs[1])
        for tensor in layer.inputs[1:]:
            tensor.buffer = tensor.constant("", (tensor.values().T * factor).T, tensor.type).buffer
        return self.fuse(layer, node)


class DropsQuantizedClamps(chef.NodeTransform):
    """Right only where the quantized range is no wider than the clamp."""

    matches = CLAMPS

    def transform(self, node):
        activation = "NONE" if node.inputs[0].is_quantized else node.code
        return self.fuse(self.sole_producer(node.inputs[0]), node, fused_activation_function=activation)


if __name__ == "__main__":
    name, source, target = sys.argv[1:]
    chef.optimize(chef.load(source), [globals()[name]]).save(target)
