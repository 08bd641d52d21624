"""TFLM's limits for the recurrent ops."""
