"""Shrinks a failing case, and keeps its failure."""
