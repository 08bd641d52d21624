"""The ops of TensorFlow Lite Micro's Signal library, which turn audio into features, and its circular buffer."""
