"""The builtin ops that TFLite has from StableHLO."""
