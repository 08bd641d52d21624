"""The TFLite schema and the recipe's protobuf messages, loaded from data."""
