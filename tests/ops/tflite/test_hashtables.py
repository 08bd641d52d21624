import numpy as np
import pytest

import chef
from chef.errors import Invalid, Unsupported
from tests.ops.quantized_cases import values
from tests.oracle import assert_matches, constant, one_op, tensor
from tests.runtime.graphs import assert_runs_match, outputs, simple

WORDS, NUMBERS = ("string", [b"a", b"", b"good day", b"a"]), ("int64", [5, -1, 2**40, 5])


def table(g, keys="string", stored="int64", number=1):
    return g.Hashtable(out="resource", table_id=number, key_dtype=keys.upper(), value_dtype=stored.upper())


@pytest.mark.parametrize(
    ("keys", "stored", "default", "wanted"),
    [
        (WORDS, ("int64", [1, 2, 3, 4]), [-7], np.array([[b"a", b"b"], [b"", b"good day"]], object)),
        (NUMBERS, ("string", [b"x", b"y", b"", b"z"]), [b"?"], np.array([[5, 6], [2**40, -1]])),
    ],
)
def test_find_and_size(keys, stored, default, wanted):
    def main(g, x):
        handle = table(g, keys[0], stored[0])
        g.HashtableImport(handle, constant(*keys), constant(*stored), out=[])
        found = g.HashtableFind(handle, x, constant(stored[0], default), out=stored[0])
        return [found, g.HashtableSize(handle, out="int64")]

    assert_matches(simple(main, tensor(keys[0], (2, 2))), [wanted])


def test_only_the_first_import_counts():
    def main(g, stored):
        g.HashtableImport(table(g), constant("string", [b"a"]), stored, out=[])
        return g.HashtableFind(table(g), constant("string", [b"a"]), constant("int64", [0]), out="int64")

    assert_runs_match(simple(main, tensor("int64", (1,))), [[np.array([1])], [np.array([2])]])


def test_tables_differ_by_number():
    def main(g):
        g.HashtableImport(table(g), constant(*WORDS), constant(*NUMBERS), out=[])
        return [g.HashtableSize(table(g, number=number), out="int64") for number in (1, 2)]

    assert outputs(simple(main)) == [[3], [0]]


@pytest.mark.parametrize(
    ("main", "error", "message"),
    [
        (lambda g: g.HashtableSize(table(g, "int32"), out="int64"), Unsupported, "not int32 to int64"),
        (lambda g: g.HashtableFind(table(g), constant(*WORDS), constant(*NUMBERS)), Invalid, "before anything is"),
        (lambda g: g.HashtableFind(table(g), constant(*NUMBERS), constant(*WORDS)), Invalid, "maps string to int64"),
        (lambda g: g.HashtableSize(g.VarHandle(out="resource"), out="int64"), Invalid, "not that of a table"),
        (
            lambda g: g.HashtableImport(table(g), constant(*WORDS), constant("int64", [1]), out=[]),
            Invalid,
            "same shape",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.* is declared")
def test_refusals(main, error, message):
    with pytest.raises(error, match=message):
        chef.run(simple(main))


def lookup(keys, rows):
    return one_op("HashtableLookup", [tensor("int32", (12,)), keys, rows], [tensor(rows.type), tensor("uint8")])


@pytest.mark.parametrize("keys", [[-11, 0, 3, 4, 9], [0, 3, 3, 3, 3], [4, -2, 9, 0, 1]], ids=str)
@pytest.mark.parametrize("kind", ["float32", "int8", "string"])
def test_lookup(keys, kind):
    rows = [b"a", b"b", b"", b"d", b"e"] if kind == "string" else values(kind, (5, 2, 3))
    assert_matches(lookup(constant("int32", keys), constant(kind, rows)), [np.arange(-2, 10, dtype=np.int32)])


def test_seeded_lookups_hit_and_miss():
    _, hits = assert_matches(lookup(tensor("int32", (6,)), tensor("float32", (6, 2))))
    assert set(hits.tolist()) == {0, 1}
