"""One module for each subject. A derivation is a function that fills in a draft."""
