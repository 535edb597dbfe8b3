"""Deterministic checks that a question is small, direct, plain and neutral."""
