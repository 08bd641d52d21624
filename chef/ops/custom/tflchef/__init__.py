"""The TensorFlow ops that tflchef builds as custom ops."""
