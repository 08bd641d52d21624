"""One OpChef for each operator, and the registry that finds it."""
