"""The runtimes that cases are run on."""
