"""Claim -> verdict."""
