"""Other processes: chef's own workers, and other people's programs."""
