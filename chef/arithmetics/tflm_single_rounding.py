"""TensorFlow Lite Micro, built with TFLITE_SINGLE_ROUNDING."""

from chef.arithmetics.tflm import TFLM


class SingleRounding(TFLM):
    name = "tflm-single-rounding"


ARITHMETIC = SingleRounding()
