"""Checks the mathematics in machine-learning and statistics course notes."""
