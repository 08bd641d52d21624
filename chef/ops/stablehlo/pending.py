"""Declared only."""

from chef.ops.registry import declare
from chef.ops.roles import weights

_PAIR = ("lhs", "rhs")
_ANY = ("inputs?*",)

declare("StablehloConvolution", "A convolution of any rank and layout.", ("input", weights("filter")))
declare("StablehloDotGeneral", "A product that contracts any dimensions, in batches.", _PAIR)

declare("StablehloCustomCall", "Calls a function that the runtime provides.", _ANY, "outputs*")
declare("StablehloReduce", "Reduces dimensions with a graph; inputs, then initial values.", ("inputs*",), "outputs*")
declare("StablehloSort", "Sorts tensors together, comparing with a graph.", ("inputs*",), "outputs*")
declare("StablehloWhile", "Runs the graph `body` for as long as the graph `cond` gives true.", _ANY, "outputs*")
