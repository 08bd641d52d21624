"""Values for a model's inputs: drawn from a seed, or read from files."""
