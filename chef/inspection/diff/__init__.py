"""`chef diff`: how two models differ, in meaning or in values."""
