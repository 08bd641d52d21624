"""Ops that no file can hold. A build turns each into builtins."""
