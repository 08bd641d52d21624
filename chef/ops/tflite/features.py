"""Ops that turn raw values and text into features: buckets, hashes and n-grams."""

import re

import numpy as np

from chef import limits
from chef.errors import Invalid
from chef.model.packing import pack
from chef.model.types import FLOAT16, FLOAT32, FLOAT64, INT32, INT64, STRING, UINT8, Array, Shape
from chef.numerics.farmhash import fingerprint64
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import require_rank
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import NONZERO, setting


@register
class Bucketize(OpChef):
    """For each value, the number of boundaries that are not above it."""

    accepts = (FLOAT32, FLOAT64, INT32, INT64)
    elementwise = True
    frequency = 0.3
    result_type = INT32

    def definition(self, op: Node, x: Array) -> Array:
        """result = the number of boundaries b with b <= input; all of them for NaN. The boundaries are float32, and an
        integer is rounded to float32 for the comparison.

        Upstream: Bucketize in LiteRT's bucketize.cc.
        """
        common = np.float64 if op.input().type == FLOAT64 else np.float32
        boundaries = np.array(op.options["boundaries"], np.float32).astype(common)
        return np.searchsorted(boundaries, x.astype(common), "right").astype(np.int32)

    def check(self, op: Node) -> None:
        super().check(op)
        boundaries = np.array(op.options["boundaries"], np.float32)
        if (boundaries[1:] < boundaries[:-1]).any():
            raise Invalid(f"the boundaries {boundaries.tolist()} must be in ascending order", option="boundaries")

    def draw(self, draw: Draw) -> Instance:
        """Some boundaries are equal, and some values lie on one."""
        x, step = (
            Operand(draw.input_shape(may_be_empty=True)),
            draw.choice((0.25, 1 / 32) if draw.type.is_float else (0.5, 2)),
        )
        return Instance(
            [x], {"boundaries": tuple((np.sort(draw.array((draw.size(2, 300),), -24, 24)) * step).tolist())}
        )


@register
class LSHProjection(OpChef):
    """Locality-sensitive hashing: for each seed, the sign of the weighted sum of the hashes of the input's rows."""

    operands = (setting("seeds", FLOAT32), setting("input"), setting("weights?", FLOAT32))
    accepts = ()
    defaults = {"type": "DENSE"}
    real_types = (FLOAT32,)
    drawn_precisions = ("int32",)
    frequency = 0.3
    result_type = INT32
    defined_by = ("sign_bits", "definition")

    def definition(self, op: Node, seeds: Array, x: Array, weights: Array | None) -> Array:
        """DENSE gives all bits, in the order of the seeds. With B seeds in a row, SPARSE gives
        result[i] = i * 2^B + sum over j of bit[i, j] * 2^(B - 1 - j), wrapped to int32. For B = 32 the first term is
        i, as x86 shifts by 32 as by 0.

        Upstream: DenseLshProjection and SparseLshProjection in LiteRT's lsh_projection.cc.
        """
        signs, (hashes, bits) = self.sign_bits(op, seeds, x, weights), seeds.shape
        if op.options["type"] == "DENSE":
            return signs.astype(np.int32)
        signatures = signs.reshape(hashes, bits) @ (1 << np.arange(bits)[::-1])
        return (signatures + (np.arange(hashes) << bits % 32)).astype(np.int32)

    def sign_bits(self, op: Node, seeds: Array, x: Array, weights: Array | None) -> Array:
        """bit[i, j] is 1 if the sum over r of weights[r] * hash(seeds[i, j], input[r]) is positive. The sum is in
        float64, in the order of r, and absent weights are 1. The hash is FarmHash's Fingerprint64, read as an int64,
        of the four bytes of the seed followed by the stored bytes of the row.
        """
        stored, rows = np.frombuffer(pack(x, op.input("input").type), np.uint8), len(x)
        width = stored.size // rows
        limits.check_tensor_bytes(seeds.size * rows * (8 + width), "the keys to hash")
        keys = np.empty((seeds.size, rows, 4 + width), np.uint8)
        keys[..., :4] = seeds.astype(np.float32).ravel().view(np.uint8).reshape(-1, 1, 4)
        keys[..., 4:] = stored[: rows * width].reshape(rows, width)
        terms = fingerprint64(keys.reshape(-1, 4 + width)).view(np.int64).astype(np.float64).reshape(-1, rows)
        return (terms if weights is None else terms * weights).cumsum(axis=1)[:, -1] > 0

    def check(self, op: Node) -> None:
        op.require_type("seeds", FLOAT32, FLOAT16)
        op.require_type("weights", FLOAT32, FLOAT16)
        if op.input("input").type.is_opaque:
            raise Invalid(f"{op.input('input')} has no bytes to hash", operand="input")
        if op.options["type"] not in ("SPARSE", "DENSE"):
            raise Invalid(f"its type is {op.options['type']}, and must be SPARSE or DENSE", option="type")

    def shapes(self, op: Node) -> Shape:
        (hashes, bits), x, weights = require_rank(op, "seeds", 2), op.input("input"), op.optional("weights")
        if bits > 32:
            raise Invalid(f"{op.input('seeds')} has {bits} bits a hash, and 32 is the most", operand="seeds")
        if not x.rank or not x.shape[0]:
            raise Invalid(f"{x} has no rows", operand="input")
        if weights and weights.shape != x.shape[:1]:
            raise Invalid(f"{weights} must have a value for each row of {x}", operand="weights")
        return (hashes if op.options["type"] == "SPARSE" else hashes * bits,)

    def draw(self, draw: Draw) -> Instance:
        shape, kind, hashes = draw.input_shape(1, 3), draw.option("type", ("DENSE", "SPARSE")), draw.size(2, 17)
        draw.require(shape[0] <= 300)
        bits = draw.size(most=32 if kind == "DENSE" else 31 - hashes.bit_length())  # a sparse result must fit int32
        stored = INT32 if draw.flowing else draw.choice((INT32, INT64, UINT8))
        seeds, x = given(draw.array((hashes, bits), -999, 999) / 8), draw.tensor(Operand(shape, stored))
        weights = Operand(shape[:1], domain=NONZERO, constant=draw.chance())
        return Instance([seeds, x, weights] if draw.chance() else [seeds, x], {"type": kind})


@register
class SkipGram(OpChef):
    """The n-grams of the words of a sentence, with up to `max_skip_size` words skipped between two."""

    accepts = (STRING,)
    defaults = {"ngram_size": 2}
    drawn_precisions = ("string",)
    frequency = 0.2

    def definition(self, op: Node, sentences: Array) -> Array:
        """The first string is split into words at white space, but never at its first byte. So a leading space drops
        the first word, or stays with it if no white space follows.

        An n-gram is `ngram_size` words in their order, with at most `max_skip_size` others between two, joined by one
        space. With `include_all_ngrams`, shorter ones count too. The result has them in the order of their words'
        places, each after the longer ones that start with it. It is empty for fewer than `ngram_size` words.

        Upstream: Eval in LiteRT's skip_gram.cc.
        """
        size, skip, shorter_too = (op.options[name] for name in ("ngram_size", "max_skip_size", "include_all_ngrams"))
        words = _words(sentences.flat[0])
        grams = _grams(words, size, skip, shorter_too) if len(words) >= size else []
        grams.sort(key=lambda gram: [*gram, len(words)])
        return np.array([b" ".join(words[position] for position in gram) for gram in grams], object)

    def check(self, op: Node) -> None:
        super().check(op)
        if op.options["ngram_size"] < 1:
            raise Invalid(f"ngram_size is {op.options['ngram_size']}, and must be positive", option="ngram_size")

    def shapes(self, op: Node) -> Shape:
        if not op.input().size:
            raise Invalid(f"{op.input()} holds no sentence", operand=0)
        if op.input().size > 1:
            op.warn(f"only the first string of {op.input()} is used")
        return (-1,)

    def draw(self, draw: Draw) -> Instance:
        size = draw.option("ngram_size", (2, 1, 3, 4))
        options = {
            "ngram_size": size,
            "max_skip_size": draw.option("max_skip_size", (0, 1, 2, 3)),
            "include_all_ngrams": draw.option("include_all_ngrams", (False, True)),
        }
        gaps = [draw.choice((" ", "  ", "\t", "\n"), (8, 1, 1, 1)) for _ in range(size + draw.size(most=17))]
        sentence = "".join(f"{'w' * draw.integer(0, 3)}{n}{gap}" for n, gap in enumerate(gaps))
        sentence = sentence if draw.chance(0.3) else sentence.rstrip()
        return Instance([Operand((1,), values=sentence.encode(), constant=False)], options)


def _words(sentence: bytes) -> list[bytes]:
    pieces = re.split(rb"\s", sentence[1:])
    pieces[0] = sentence[:1] + pieces[0]
    return [piece for piece in pieces if piece and (len(pieces) == 1 or not piece[:1].isspace())]


def _grams(words: list[bytes], size: int, skip: int, shorter_too: bool) -> list[list[int]]:
    """As positions of words. Their number can grow exponentially with `size`, so each step is held to the limit."""
    steps = np.arange(1, min(skip, len(words)) + 2)
    grams, shorter = np.arange(len(words))[:, None], list[list[int]]()
    word_bytes, total = 64 + max(map(len, words)), 0  # with what a Python list of positions takes
    for length in range(2, size + 1):
        total += len(grams) * len(steps) * length * word_bytes
        limits.check_tensor_bytes(total, "the list of n-grams")
        shorter += grams.tolist() if shorter_too else []
        following = (grams[:, -1:] + steps).reshape(-1, 1)
        grams = np.hstack([grams.repeat(len(steps), axis=0), following])[following[:, 0] < len(words)]
    return shorter + grams.tolist()
