"""The ways to make a specimen smaller or plainer, one kind in each module."""
