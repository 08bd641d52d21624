"""Seeded one-op models of the recurrent ops, with operands given by role."""

import numpy as np

import chef
from chef.model.sparsity import Dimension, IndexVector, Sparsity
from chef.ops import registry
from tests.drawn import inputs_of
from tests.oracle import assert_same, constant, litert_runs, one_op, tensor, tflm_runs

GATES = ("input", "forget", "cell", "output")


def by_role(name, operands, outputs, intermediates=(), **options):
    """Every role that `operands` lacks is absent."""
    roles = [role.name for role in registry.find(name).roles]
    assert set(operands) <= set(roles)
    model = one_op(name, [operands.get(role) for role in roles], outputs, **options)
    for number, item in enumerate(intermediates):
        item.name = f"intermediate{number}"
    model.subgraphs[0].operators[0].intermediates = tuple(intermediates)
    model.subgraphs[0].tensors += intermediates
    return model


def runs(model, arithmetic="litert", count=3):
    """Seeded inputs for several runs of one runtime, and its outputs."""
    runtime = chef.Runtime(model, arithmetic=arithmetic)
    samples = [runtime.draw_inputs(sample=number) for number in range(count)]
    return samples, [list(runtime.run(inputs).values()) for inputs in samples]


def assert_runs_match(model, arithmetic="litert", oracle_model=None, hybrid=False):
    """Over several runs, so that the state counts.

    The last bit of a hybrid op's state can move it by a whole 8-bit step. That stays within its batch, so most
    values must still be close.
    """
    samples, got = runs(model, arithmetic)
    want = {"litert": litert_runs, "tflm": tflm_runs}[arithmetic](oracle_model or model, samples)
    for actual, expected in zip(got, want, strict=True):
        assert_same(actual, expected, 3e-2 if hybrid else 1e-4)
        if hybrid:
            assert np.median(np.abs(actual[0] - expected[0])) <= 1e-5 * np.abs(expected[0]).max()
    return np.array([outputs[0] for outputs in got])


def assert_case_matches(case):
    """A drawn case, run three times on its inputs."""
    samples, runtime = [inputs_of(case)] * 3, chef.Runtime(case.model)
    for inputs, expected in zip(samples, litert_runs(case.model, samples), strict=True):
        assert_same(runtime.run(inputs), expected, 1e-4)


def variable(kind, shape, scale=None, zero_point=0):
    return tensor(kind, shape, scale, zero_point, is_variable=True)


class Maker:
    """Draws constants. With `ties`, scales are powers of two, so that rescaling often lands on a half."""

    def __init__(self, seed=0, weights="float32", ties=False):
        self.rng, self.kind, self.ties = np.random.default_rng(seed), weights, ties

    def scale(self, power):
        return 2.0**power * (1 if self.ties else self.rng.uniform(0.7, 1.4))

    def zero_point(self):
        return int(self.rng.integers(-30, 30))

    def floats(self, *shape):
        return constant("float32", self.rng.normal(0, 0.3, shape))

    def integers(self, kind, shape, power, reach=127):
        return constant(kind, self.rng.integers(-reach, reach + 1, shape).astype(kind), self.scale(power))

    def weights(self, *shape):
        return self.floats(*shape) if self.kind == "float32" else self.integers(self.kind, shape, -8)


def in_sparse_blocks(weights, rng):
    """The same matrix with about half of its blocks of 16 left out."""
    blocks = weights.values().reshape(weights.shape[0], -1, 16)
    kept = rng.random(blocks.shape[:2]) < 0.6
    segments, indices = (0, *np.cumsum(kept.sum(axis=1)).tolist()), tuple(np.nonzero(kept)[1].tolist())
    rows = Dimension("SPARSE_CSR", 0, IndexVector(segments), IndexVector(indices))
    sparsity = Sparsity((0, 1, 2), (1,), (Dimension("DENSE", len(kept)), rows, Dimension("DENSE", 16)))
    return constant("int8", blocks[kept], weights.scale).like(shape=weights.shape, sparsity=sparsity)


def lstm_operands(make, features, batch, depth, cells, outputs, prefix="", integer=None):
    """`features` has words such as "cifg peephole projection layer_norm aux"; `integer` is the type of the input."""
    gates = GATES[1:] if "cifg" in features else GATES
    bias_type = "int64" if integer == "int16" else "int32"

    def vector(size, kind, power, reach):
        return make.integers(kind, size, power, reach) if integer else make.floats(size)

    operands = {}
    for gate in gates:
        operands[f"input_to_{gate}_weights"] = make.weights(cells, depth)
        diagonal = "diagonal" in features or f"only_{gate}" in features
        operands[f"recurrent_to_{gate}_weights"] = make.floats(cells) if diagonal else make.weights(cells, outputs)
        operands[f"{gate}_gate_bias"] = vector(cells, bias_type, -14, 1 << 22 if "layer_norm" in features else 9000)
        if "peephole" in features and gate != "cell":
            operands[f"cell_to_{gate}_weights"] = vector(cells, "int16", -15, 30000) if integer else make.weights(cells)
        if "layer_norm" in features:
            operands[f"{gate}_layer_norm_coefficients"] = vector(cells, "int16", -14, 30000)
        if "aux" in features:
            operands[f"aux_input_to_{gate}_weights"] = make.weights(cells, depth + 1)
    if "projection" in features:
        operands["projection_weights"] = make.weights(outputs, cells)
        if "unbiased" not in features:
            operands["projection_bias"] = vector(outputs, "int32", -15, 3000)
    operands["output_state"] = variable("float32", (batch, outputs))
    operands["cell_state"] = variable("float32", (batch, cells))
    return {prefix + role: value for role, value in operands.items()}


def layout(name, batch, options):
    """The dimensions of the input before its depth."""
    return (batch,) if name in ("LSTM", "RNN") else (4, batch) if options.get("time_major") else (batch, 4)


def float_lstm(name, features="", weights="float32", batch=3, depth=5, cells=6, outputs=None, edit=None, **options):
    make, features = Maker(weights=weights), features.split()
    outputs = outputs or (4 if "projection" in features else cells)
    outer, both = layout(name, batch, options), name.startswith("Bi")
    operands = {"input": tensor("float32", (*outer, depth))}
    for prefix in ("fw_", "bw_") if both else ("",):
        operands |= lstm_operands(make, features, batch, depth, cells, outputs, prefix)
    if "aux" in features or "stacked" in features:
        operands["aux_input"] = tensor("float32", (*outer, depth + ("aux" in features)))
    if edit:
        edit(operands)
    results = [tensor() for _ in range(2 if both and not options.get("merge_outputs") else 1)]
    defaults = {"fused_activation_function": "TANH"} | ({} if name == "LSTM" else {"time_major": False})
    return by_role(name, operands, results, **defaults | options)


def integer_lstm(
    name, features="", kind="int8", seed=0, ties=False, batch=3, cells=8, outputs=None, power=-11, count=5, **options
):
    """`count` is the number of intermediates, and `power` that of the cell state's scale."""
    make, features, depth = Maker(seed, "int8", ties), features.split(), 7
    outputs = outputs or cells
    finer = 8 * (kind == "int16")
    operands = lstm_operands(make, features, batch, depth, cells, outputs, integer=kind)
    input_power = 0 if "loud" in features else -6
    operands["input"] = tensor(
        kind, (*layout(name, batch, options), depth), make.scale(input_power - finer), 0 if finer else make.zero_point()
    )
    quantization = make.scale(-7 - finer), 0 if finer else make.zero_point()
    operands["output_state"] = variable(kind, (batch, outputs), *quantization)
    operands["cell_state"] = variable("int16", (batch, cells), 2.0**power)
    if count == 12:
        parts = [(make.scale(power), make.zero_point()) for _ in GATES for power in (-12, -5, -7)]
    else:
        hidden = (make.scale(-7), make.zero_point()) if "projection" in features else quantization
        parts = [*((make.scale(-12), 0) for _ in GATES), hidden][:count]
    intermediates = [tensor("int16", (0,), *part) for part in parts]
    options = {"fused_activation_function": "TANH"} | options
    return by_role(name, operands, tensor(kind, (), *quantization), intermediates, **options)
