"""The names that saved values get, in files and in C."""

import re

KINDS = ("input", "output", "intermediate")  # in the order of a Sample's fields
HEADER_START = "/* Written by chef"


def identifier(text: str) -> str:
    """Lower-case letters, digits and single underscores, from a letter on: valid and unreserved in C and C++."""
    name = "_".join(re.findall("[a-z0-9]+", text.lower()))
    return name if name[:1].isalpha() else f"case_{name}".rstrip("_")
