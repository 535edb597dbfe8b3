"""Tenants, users, and how they sign in."""
