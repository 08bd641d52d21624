"""Applies NodeTransforms to a graph, and keeps it whole."""
