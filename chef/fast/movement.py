"""The ops that move data."""
