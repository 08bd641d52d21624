"""TFLM's own kernels and limits for the elementwise ops."""
