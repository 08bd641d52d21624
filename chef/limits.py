"""Bounds on what a file can make chef do, each far above real use."""

import os

from chef.errors import ChefError

RECIPE_BYTES = 256 << 20
RECIPE_LINES = 5_000_000
RECIPE_DEPTH = 64
RECIPE_NODES = 5_000_000
ALIAS_NODES = 1_000_000
YAML_DIRECTIVES = 100
MATRIX_CASES = 10_000
MATRIX_AXES = 64
SUBGRAPH_DEPTH = 32  # each takes about 14 of the 1,000 frames that Python allows
LOOP_ITERATIONS = 100_000  # in one run, of all loops together
SUBGRAPH_CALLS = 400_000  # in one run
BUFFER_NUMBER = 1_000_000
PATH_LENGTH = 4096
RANK = 32
STORED_RANK = 256  # of a tensor that is only carried
SETTING_VALUES = 10_000  # in an operand that lists axes or sizes
EXPANSION = 8  # what a model's shared parts and its zip may come to, in sizes of the file
LIST_ITEMS = 100_000
CONTAINER_DEPTH = 8
CONTAINER_MEMBERS = 1_000  # at all depths together
DIRECTORY_BYTES = 1 << 20  # of a container's list of members
TENSOR_BYTES = 1 << 30
FULL_TENSORS = 8  # a recipe may make this many times TENSOR_BYTES together
# An environment variable, so that the raised limit reaches worker processes.
TENSOR_BYTES_VARIABLE = "CHEF_MAX_TENSOR_BYTES"


class LimitError(ChefError):
    """Input asks for more than a limit allows."""


def exceeded(name: str, limit: int, what: str) -> LimitError:
    return LimitError(f"{what} passes the {name} limit of {limit:,}")


def unpacked_bytes(packed: int) -> int:
    """The most that a zip of this size may come to. Text may compress to almost nothing."""
    return EXPANSION * packed + (64 << 20)


def check_tensor_bytes(size: int, what: str, tensors: int = 1) -> None:
    """Call before allocating `size` bytes whose number came from a file."""
    text = os.environ.get(TENSOR_BYTES_VARIABLE) or str(TENSOR_BYTES)
    if not text.isdecimal():
        raise ChefError(f'{TENSOR_BYTES_VARIABLE} is "{text}", not a number of bytes')
    if size > tensors * int(text):
        error = exceeded("tensor bytes", tensors * int(text), f"{what}, at {min(size, 1 << 80):,} bytes,")
        raise LimitError(f"{error}; raise it with --max-tensor-bytes or {TENSOR_BYTES_VARIABLE}")
