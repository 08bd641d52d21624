import chef
from chef.passes import pipeline
from tests.passes.rewriting import op


def test_a_cast_of_complex_numbers_to_integers_counts_as_rounding():
    operations = [
        op("Mul", ["x", 0.1], "a"),
        op("Mul", ["a", 0.3], "h"),
        op("Cast", ["h"], "c"),
        op("Cast", ["c"], "y"),
    ]
    operands = {"x": {"shape": [4]}, "c": {"type": "COMPLEX64"}, "y": {"type": "INT32"}}
    report = pipeline.optimize(chef.build({"operands": operands, "operations": operations}), verified=False)[1]
    assert not report.changes and "whole step" in str(report.declined)
