"""FlatBuffers and FlexBuffers, whatever they hold."""
