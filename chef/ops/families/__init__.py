"""Every module here declares a family of operators, and the registry imports them all."""
