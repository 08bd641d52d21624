"""LiteRT's own kernels and limits for the ops that move data or call graphs."""
