"""TFLite's own builtins that LiteRT does not run."""

from chef.ops.registry import declare

_ANY = ("inputs?*",)

declare("ConcatEmbeddings", "Joins the embeddings of several channels.", _ANY, "outputs*")
declare("Delegate", "Stands in memory for the operators that a delegate took over.", _ANY, "outputs*")
declare("PlaceholderForGreaterOpCodes", "Says that the code is in the newer, wider field.", _ANY, "outputs*")
