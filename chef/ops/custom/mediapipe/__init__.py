"""The custom ops of MediaPipe's models, whose payloads are C structs."""
