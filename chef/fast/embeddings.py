"""Lookups whose work in a run grows with the rows taken, and has no Python loop over them."""

from typing import cast

import numpy as np

from chef.fast.paths import speeds_up
from chef.model.types import Array
from chef.ops.base import Kernel, Node
from chef.ops.tflite.embeddings import EmbeddingLookup, EmbeddingLookupSparse, checked_ids


@speeds_up(EmbeddingLookup)
def lookup(op: Node, definition: Kernel) -> Kernel | None:
    chef = cast(EmbeddingLookup, op.chef)
    table = op.input("table")
    if op.output().type == table.type:
        return lambda ids, values: values[checked_ids(ids, table)]
    if not chef.has_runs(op):
        return None
    scales = chef.run_scales(op)
    return lambda ids, values: chef.scaled_rows(op, checked_ids(ids, table), values, scales)


@speeds_up(EmbeddingLookupSparse)
def sparse_lookup(op: Node, definition: Kernel) -> Kernel:
    chef = cast(EmbeddingLookupSparse, op.chef)
    combiner, shape = op.options["combiner"], op.output().shape

    def run(ids: Array, indices: Array, _: Array, weights: Array, values: Array) -> Array:
        bags, terms, sums = chef.entries(op, ids, indices, weights, values)
        if combiner not in ("MEAN", "SQRTN"):
            np.add.at(sums, bags, terms)
            return sums.reshape(shape)
        for taken in _visits(bags):
            used, place = np.unique(bags[taken], return_inverse=True)
            totals = np.zeros((len(used), 1), np.float32)
            np.add.at(sums, bags[taken], terms[taken])
            np.add.at(totals[:, 0], place, weights[taken] if combiner == "MEAN" else weights[taken] ** 2)
            sums[used] /= totals if combiner == "MEAN" else np.sqrt(totals)
        return sums.reshape(shape)

    return run


def _visits(bags: Array) -> list[Array]:
    """The entries of the first unbroken run of each bag, those of the second, and so on."""
    is_first = np.diff(bags, prepend=-1) != 0
    run_bags = bags[is_first]
    order = np.argsort(run_bags, kind="stable")
    earlier_runs = np.empty_like(order)
    earlier_runs[order] = np.arange(len(order)) - np.searchsorted(run_bags[order], run_bags[order])
    visit = earlier_runs[np.cumsum(is_first) - 1]
    return np.split(np.argsort(visit, kind="stable"), np.cumsum(np.bincount(visit))[:-1])
