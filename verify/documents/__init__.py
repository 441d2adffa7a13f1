"""File -> prose and formula spans that remember where they came from."""
