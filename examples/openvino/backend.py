"""OpenVINO's CPU plugin as a Python backend."""

import os
import re
import tempfile
from pathlib import Path

import numpy as np
import openvino

import chef

# So that neither the kind of CPU nor its number of cores chooses the kernels.
ENVIRONMENT = {"ONEDNN_MAX_CPU_ISA": "AVX2", "OV_CPU_MAX_ISA": "AVX2"}
CONFIG = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1, "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0}
# A refusal and an internal error are the same kind of exception, and differ only in their words.
REFUSAL = re.compile(
    r"(?im)^.*(no translator found|unexpected type|unsupported|(not|n't) (support|implement)|support(s|ed) only).*"
)


class OpenVINO(chef.Backend):
    steps = 1  # it rescales in float, and the reference in fixed point
    hybrid_tolerance = 3e-2  # it leaves activations in float, where the reference quantizes them

    def __init__(self) -> None:
        os.environ.update(ENVIRONMENT)
        self.core = openvino.Core()

    def run(self, model: bytes, samples: list[list[np.ndarray]]) -> list[tuple[np.ndarray, ...]]:
        with tempfile.TemporaryDirectory(prefix="chef-") as folder:
            path = Path(folder, "model.tflite")
            path.write_bytes(model)
            try:
                compiled = self.core.compile_model(self.core.read_model(path), "CPU", CONFIG)
            except RuntimeError as error:
                if refusal := REFUSAL.search(str(error)):
                    raise chef.Unsupported(refusal[0]) from None
                raise chef.ChefError(str(error).strip()) from None  # a traceback would add only this machine's paths
            request = compiled.create_infer_request()
            return [request.infer(inputs).to_tuple() for inputs in samples]
