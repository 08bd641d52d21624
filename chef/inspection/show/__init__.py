"""`chef show`: a model as a table, as JSON or as a drawing."""
