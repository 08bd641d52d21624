"""For benchmark.py, under a Python that has nnsmith and tensorflow: prints the CPU seconds of so many graphs.

Each has ten ops, and is drawn, answered by TensorFlow, converted and run. Imports and the choice of ops do not count.
"""

import sys
import time
from contextlib import redirect_stdout

from nnsmith.backends.factory import BackendFactory
from nnsmith.graph_gen import model_gen
from nnsmith.materialize import Model, TestCase
from nnsmith.narrow_spec import auto_opset


def seconds(graphs: int) -> float:
    kind, backend = Model.init("tensorflow", backend_target="cpu"), BackendFactory.init("tflite", target="cpu")
    kind.add_seed_setter()
    ops, start = auto_opset(kind, backend), time.process_time()
    for seed in range(graphs):
        model = kind.from_gir(model_gen(opset=ops, seed=seed, max_nodes=10, max_elem_per_tensor=2500).make_concrete())
        model.refine_weights()
        backend.verify_testcase(TestCase(model, model.make_oracle()))
    return time.process_time() - start


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        taken = seconds(int(sys.argv[1]))
    print(taken)
