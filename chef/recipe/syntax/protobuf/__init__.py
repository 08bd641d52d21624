"""tflchef's syntax: protobuf text, and its binary form."""
