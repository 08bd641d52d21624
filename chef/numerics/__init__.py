"""Arithmetic that several operators share. Knows arrays and numbers, not graphs."""
