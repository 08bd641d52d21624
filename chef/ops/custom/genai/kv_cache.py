"""The caches of keys and values in LiteRT's GenAI ops. Each is [1, entries, heads, depth]."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from chef.errors import Invalid, Unsupported
from chef.model.types import FLOAT32, INT32, INT64, Array, Shape
from chef.ops.base import Node, OpChef
from chef.ops.common.checks import check_indices, require_rank, require_shape, same_shape
from chef.ops.custom.numeric_options import NumericOptions
from chef.ops.drawing import Draw, Instance, Operand, given
from chef.ops.registry import register
from chef.ops.roles import Domain, setting
from chef.ops.shrinking import Change

_UNLESS_POSITIVE = {"kv_cache_max": 2048, "num_layers": 32, "layer_index": 0}


def _new_entries(op: Node) -> Shape:
    """How many there are, and their heads and depth."""
    batch, *sizes = require_rank(op, "key", 4)
    if batch != 1:
        raise Invalid(f"{op.input('key')} must have a batch of 1", operand="key")
    same_shape(op, "key", "value")
    require_shape(op, "positions", (sizes[0],), "new entries")
    return tuple(sizes)


def _drawn_entries(draw: Draw) -> Shape:
    shape = draw.flowing or (1, draw.size(most=9), draw.size(most=9), draw.size(most=65))
    draw.require(len(shape) == 4 and shape[0] == 1)
    return shape


@register
class UpdateKVCache(NumericOptions):
    """Stores new keys and values in a cache that lasts from run to run, and gives the whole cache of its layer."""

    name = "odml.update_kv_cache"
    operands = (setting("positions", INT64), "key", "value")
    results = ("keys", "values")
    lead = 1
    operand_types = {"positions": (INT64,), "value": (FLOAT32,)}
    option_types = {"kv_cache_max": int, "num_layers": int, "layer_index": int}
    real_types = (FLOAT32,)
    side_effects = exact = True
    rounds_by = "result"
    frequency = 0.15

    def definition(self, op: Node, positions: Array, key: Array, value: Array) -> list[Array]:
        """A model has one cache of keys and one of values for each of `num_layers` layers, shared by all its graphs.
        They have the same shape, with M = `kv_cache_max` entries, and start as zeros. An operator uses those of its
        `layer_index`. Options that are not positive stand for 32 layers, 2048 entries and layer 0.

        Each operator remembers the position of entry 0, first, which starts as 0. The n new entries have consecutive
        positions from p = positions[0]; the other positions are not read. To make room for them,

        shift = min(max(p + n - first - M, 0), M); cache[i] = cache[i + shift] for i < M - shift; first += shift

        Then keys[p - first + j] = key[j] for j < n, and so too the values. All other entries stay as they are. It is
        an error if p is below first, or if a shift of M is too little.

        Upstream: KVCacheEval in experimental/genai/kvcache.cc.
        """
        resources, shape = op.machine.resources, op.output().shape
        if (common := resources.setdefault(self.name, (self.option(op, "num_layers"), shape)))[1] != shape:
            raise Unsupported(f"its caches are {list(shape)}, and the model's others are {list(common[1])}")
        size, layer, count = shape[1], self.layer(op, common[0]), len(positions)
        start, first = int(positions[0]), resources.get((self.name, op.operator), 0)
        if start not in (valid := range(first, first + 2 * size - count + 1)):
            raise Invalid(f"its first position is {start}, and can now be {first} to {valid[-1]}", operand="positions")
        shift = max(start + count - first - size, 0)
        first += shift
        caches = resources.get((self.name, layer), np.zeros((2, *shape), np.float32)).copy()
        caches[:, :, : size - shift] = caches[:, :, shift:]
        caches[:, :, start - first : start - first + count] = key, value
        resources[self.name, layer], resources[self.name, op.operator] = caches, first
        return list(caches.copy())

    def encode_payload(self, options: Mapping[str, Any]) -> bytes:
        if options.get("kv_cache_max") == 0:
            raise Invalid("its kv_cache_max is 0, which stands for 2048; leave it out for that", option="kv_cache_max")
        return super().encode_payload(options)

    def option(self, op: Node, name: str) -> int:
        return stated if (stated := self.number(op, name)) > 0 else _UNLESS_POSITIVE[name]

    def layer(self, op: Node, layers: int) -> int:
        if (layer := self.option(op, "layer_index")) >= layers:
            raise Invalid(f"its layer_index {layer} must be below num_layers, which is {layers}", option="layer_index")
        return layer

    def shapes(self, op: Node) -> Shape:
        (count, heads, depth), size = _new_entries(op), self.option(op, "kv_cache_max")
        self.layer(op, self.option(op, "num_layers"))
        if not 0 < count <= size:
            raise Invalid(f"{op.input('key')} must have from 1 to {size} entries, its kv_cache_max", operand="key")
        return 1, size, heads, depth

    def domain(self, op: Node, position: int) -> Domain | None:
        """These shift nothing, and so are valid in any order of runs."""
        room = self.option(op, "kv_cache_max") - op.input("positions").size
        return None if position else Domain(0, max(room, 0), ascending=True)

    def draw(self, draw: Draw) -> Instance:
        """Positions that lie within the spare room of each other are valid in any order, and shift if they are high."""
        shape, spare, layers = _drawn_entries(draw), draw.size(0, 17), draw.size(most=4)
        size = shape[1] + spare
        lowest = draw.choice([0, draw.integer(1, size)], (1, 2))
        positions = Operand(shape[1:2], domain=Domain(lowest, lowest + spare), constant=draw.chance(0.15))
        options = {"kv_cache_max": size, "num_layers": layers, "layer_index": draw.integer(0, layers - 1)}
        return Instance([positions, Operand(shape), Operand(shape)], options, 2)

    def shrink(self, op: Node) -> Iterator[Change]:
        size, count = self.option(op, "kv_cache_max"), op.input("positions").size
        yield from (Change(options={"kv_cache_max": less}) for less in (count, size // 2, size - 1) if less < size)


@register
class UpdateExternalKVCache(OpChef):
    """Copies of a cache of keys and of one of values, with new entries at the given positions."""

    name = "odml.update_external_kv_cache"
    code = "CUSTOM"
    operands = ("key_cache", "value_cache", setting("positions"), "key", "value")
    results = ("keys", "values")
    operand_types = {"positions": (INT32,), **dict.fromkeys(("value_cache", "key", "value"), (FLOAT32,))}
    real_types = (FLOAT32,)
    moves_data = True
    frequency = 0.15

    def definition(
        self, op: Node, keys: Array, values: Array, positions: Array, key: Array, value: Array
    ) -> list[Array]:
        """keys = key_cache, and then keys[0, positions[j]] = key[0, j] for j = 0, 1 and so on; so too the values. Of
        equal positions the last counts. A position below the one before it, or a first one below -1, ends the list,
        so that zeros can pad it. Before that end, a position outside the cache is an error.

        Upstream: ExternalKVCacheEval in experimental/genai/external_kvcache.cc.
        """
        used = positions[np.logical_and.accumulate(np.diff(positions.astype(np.int64), prepend=-1) >= 0)]
        check_indices(used, keys.shape[1], "positions")
        (lasts,) = np.nonzero(np.diff(used, append=-1))
        keys, values = keys.copy(), values.copy()
        keys[:1, used[lasts]], values[:1, used[lasts]] = key[:, lasts], value[:, lasts]
        return [keys, values]

    def shapes(self, op: Node) -> Shape:
        batch, size, *_ = require_rank(op, "key_cache", 4)
        require_shape(op, "key_cache", (batch, size, *_new_entries(op)[1:]), "batch, entries, heads, depth")
        return same_shape(op, "key_cache", "value_cache")

    def domain(self, op: Node, position: int) -> Domain | None:
        return Domain(0, require_rank(op, 0, 4)[1] - 1, ascending=True) if position == 2 else None

    def draw(self, draw: Draw) -> Instance:
        """The positions ascend, may repeat, and at times end early."""
        _, count, *entry = shape = _drawn_entries(draw)
        cache = (draw.choice((1, 2), (9, 1)), draw.size(2, 33), *entry)
        positions = np.sort(draw.array((count,), 0, cache[1] - 1))
        if draw.chance(0.3):
            positions[draw.integer(1, count) :] = 0
        fed = given(positions, constant=draw.chance(0.3))
        return Instance([Operand(cache), Operand(cache), fed, Operand(shape), Operand(shape)], {}, 2)
