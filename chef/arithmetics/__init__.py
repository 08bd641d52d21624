"""One module for each runtime: how it rounds, its own kernels, and what it refuses or gets wrong."""
