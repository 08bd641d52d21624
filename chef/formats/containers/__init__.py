"""Files that hold models: a .task, which is a zip, and a .litertlm. They are read in place, and never written."""
