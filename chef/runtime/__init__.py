"""Prepares operators as workloads and runs them. Knows no single op."""
