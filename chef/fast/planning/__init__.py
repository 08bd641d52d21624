"""Turns stretches of a graph that runs often into flat lists of NumPy calls on buffers that are kept."""
