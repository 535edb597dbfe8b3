"""The one policy on who may see and do what."""
