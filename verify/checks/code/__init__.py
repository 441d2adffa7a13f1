"""Holds the gradients and updates of NumPy code against their losses."""
