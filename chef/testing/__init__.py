"""Fixtures, backends, the checks of `chef test`, and their reports."""
