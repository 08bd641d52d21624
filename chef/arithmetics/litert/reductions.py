"""LiteRT's own kernels and limits for reductions, pools, searches and their kin."""
