"""Random valid cases, and the reduction of a failure."""
