"""The custom ops that chef knows."""
