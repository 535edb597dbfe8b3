"""Logs, traces and metrics. None of them holds a secret, or anything that a user wrote."""
