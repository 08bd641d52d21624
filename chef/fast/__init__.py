"""Quicker ways to the results of the definitions. Without this folder chef is slower, and still right."""
