"""One module for each command of `chef`, with a click command called `command`."""
