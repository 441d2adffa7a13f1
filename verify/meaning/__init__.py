"""Trees and prose -> claims over typed terms."""
