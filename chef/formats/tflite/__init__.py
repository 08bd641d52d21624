"""A .tflite to a Model, and back."""
