"""Tensor lists, as LiteRT's custom ops and as Flex ops."""
