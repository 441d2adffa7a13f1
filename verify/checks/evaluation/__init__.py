"""Terms -> numbers, in small random worlds."""
