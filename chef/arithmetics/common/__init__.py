"""What all stock runtimes do alike."""
