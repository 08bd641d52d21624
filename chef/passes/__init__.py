"""Rewrites from Model to Model."""
