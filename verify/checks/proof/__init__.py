"""Proofs for every size and dimension."""
