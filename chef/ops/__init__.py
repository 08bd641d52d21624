"""The registry, and one OpChef for each operator. Families of operators are the modules of `families`."""
