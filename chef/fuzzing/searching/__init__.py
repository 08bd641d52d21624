"""`chef fuzz`: runs random cases on backends and optimizers, and keeps one small case for each cause."""
