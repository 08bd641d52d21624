"""TFLite's builtin ops, a family in each module."""
