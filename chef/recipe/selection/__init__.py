"""Which cases a command works on: by suite, by `-k`, by `--set` and by profile."""
