"""LiteRT's limits for the recurrent ops."""
