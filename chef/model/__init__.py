"""The in-memory model, and the .tflite reader and writer."""
