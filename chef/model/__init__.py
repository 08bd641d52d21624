"""The graph in memory: types, tensors, operators and the Model."""
