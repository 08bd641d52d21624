"""The graph in memory. The floors above take its classes from here."""

from chef.model.graph import ExternalBuffer, Metadata, Opcode, Operator, Signature, Subgraph
from chef.model.model import Model
from chef.model.tensor import Blocks, Buffer, Quantization, Tensor

__all__ = [
    "Blocks",
    "Buffer",
    "ExternalBuffer",
    "Metadata",
    "Model",
    "Opcode",
    "Operator",
    "Quantization",
    "Signature",
    "Subgraph",
    "Tensor",
]
