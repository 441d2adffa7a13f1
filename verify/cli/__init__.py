"""One module for each command. They import what they need only when they run."""
