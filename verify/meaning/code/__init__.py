"""NumPy code as terms, read from its syntax tree. Nothing is executed."""
