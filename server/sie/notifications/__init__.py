"""Telling people and other services that something has happened."""
