"""The YAML syntax, which JSON and Python dicts share."""
