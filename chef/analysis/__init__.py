"""What can be told of a Model without a run: shapes, effects and names."""
