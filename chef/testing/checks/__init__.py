"""What `chef test` holds each case to."""
