"""The builtins that LiteRT does not run. Recipes can build them, with their options; chef has no rules for them."""

from collections.abc import Sequence

from chef.ops.base import OpChef
from chef.ops.registry import register
from chef.ops.roles import Role, setting, weights


class Kernelless(OpChef):
    accepts = ()
    side_effects = True  # so that no pass touches what chef cannot compute


def _declare(name: str, doc: str, operands: Sequence[str | Role] = ("input",), results: str = "output") -> None:
    register(Kernelless(name, __doc__=doc, operands=operands, results=(results,)))


_PAIR = ("lhs", "rhs")
_ANY = ("inputs?*",)

_declare("Call", "Runs another graph.", _ANY, "outputs*")
_declare("ConcatEmbeddings", "Joins the embeddings of several channels.", _ANY, "outputs*")
_declare("Delegate", "Stands in memory for the operators that a delegate took over.", _ANY, "outputs*")
_declare("PlaceholderForGreaterOpCodes", "Says that the code is in the newer, wider field.", _ANY, "outputs*")

_declare("StablehloAbs", "The absolute value.")
_declare("StablehloCbrt", "The cube root.")
_declare("StablehloConvert", "The same values in the result's type.")
_declare("StablehloCosine", "The cosine.")
_declare("StablehloExponential", "e to the power of each value.")
_declare("StablehloFloor", "Rounds down.")
_declare("StablehloLog", "The natural logarithm.")
_declare("StablehloLogistic", "1 / (1 + exp(-x)).")
_declare("StablehloNegate", "The negative.")
_declare("StablehloRsqrt", "1 / sqrt(x).")
_declare("StablehloTanh", "The hyperbolic tangent.")

_declare("StablehloCompare", "Compares two tensors.", _PAIR)
_declare("StablehloDivide", "lhs / rhs.", _PAIR)
_declare("StablehloOr", "Logical or bitwise or.", _PAIR)
_declare("StablehloPower", "lhs to the power of rhs.", _PAIR)
_declare("StablehloRemainder", "The remainder of lhs / rhs, with the sign of lhs.", _PAIR)
_declare("StablehloSubtract", "lhs - rhs.", _PAIR)
_declare("StablehloClamp", "Limits each value to a range.", ("min", "input", "max"))
_declare("StablehloSelect", "Chooses each value from one of two tensors.", ("condition", "on_true", "on_false"))

_declare("StablehloBroadcastInDim", "Repeats a tensor along new and size-1 dimensions.")
_declare("StablehloConcatenate", "Joins tensors along a dimension.", ("inputs*",))
_declare("StablehloDynamicSlice", "A slice whose start is computed.", ("input", setting("starts?*")))
_declare("StablehloDynamicUpdateSlice", "Replaces a slice.", ("input", "update", setting("starts?*")))
_declare("StablehloIota", "Counts from 0 along a dimension.", ())
_declare("StablehloReshape", "The same values in the result's shape.")
_declare("StablehloSlice", "A strided slice.")
_declare("StablehloTranspose", "Permutes the dimensions.")

_declare("StablehloConvolution", "A convolution of any rank and layout.", ("input", weights("filter")))
_declare("StablehloDotGeneral", "A product that contracts any dimensions, in batches.", _PAIR)

_declare("StablehloCustomCall", "Calls a function that the runtime provides.", _ANY, "outputs*")
_declare("StablehloReduce", "Reduces dimensions with a graph; inputs, then initial values.", ("inputs*",), "outputs*")
_declare("StablehloSort", "Sorts tensors together, comparing with a graph.", ("inputs*",), "outputs*")
_declare("StablehloWhile", "Runs the graph `body` for as long as the graph `cond` gives true.", _ANY, "outputs*")
