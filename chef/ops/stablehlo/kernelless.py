"""The StableHLO ops that LiteRT does not run."""

from chef.ops.registry import declare
from chef.ops.roles import setting

_PAIR = ("lhs", "rhs")

declare("StablehloAbs", "The absolute value.")
declare("StablehloCbrt", "The cube root.")
declare("StablehloConvert", "The same values in the result's type.")
declare("StablehloCosine", "The cosine.")
declare("StablehloExponential", "e to the power of each value.")
declare("StablehloFloor", "Rounds down.")
declare("StablehloLog", "The natural logarithm.")
declare("StablehloLogistic", "1 / (1 + exp(-x)).")
declare("StablehloNegate", "The negative.")
declare("StablehloRsqrt", "1 / sqrt(x).")
declare("StablehloTanh", "The hyperbolic tangent.")

declare("StablehloCompare", "Compares two tensors.", _PAIR)
declare("StablehloDivide", "lhs / rhs.", _PAIR)
declare("StablehloOr", "Logical or bitwise or.", _PAIR)
declare("StablehloPower", "lhs to the power of rhs.", _PAIR)
declare("StablehloRemainder", "The remainder of lhs / rhs, with the sign of lhs.", _PAIR)
declare("StablehloSubtract", "lhs - rhs.", _PAIR)
declare("StablehloClamp", "Limits each value to a range.", ("min", "input", "max"))
declare("StablehloSelect", "Chooses each value from one of two tensors.", ("condition", "on_true", "on_false"))

declare("StablehloBroadcastInDim", "Repeats a tensor along new and size-1 dimensions.")
declare("StablehloConcatenate", "Joins tensors along a dimension.", ("inputs*",))
declare("StablehloDynamicSlice", "A slice whose start is computed.", ("input", setting("starts?*")))
declare("StablehloDynamicUpdateSlice", "Replaces a slice.", ("input", "update", setting("starts?*")))
declare("StablehloIota", "Counts from 0 along a dimension.", ())
declare("StablehloReshape", "The same values in the result's shape.")
declare("StablehloSlice", "A strided slice.")
declare("StablehloTranspose", "Permutes the dimensions.")
