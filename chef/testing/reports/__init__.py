"""The results of `chef test`, for people and for programs."""
