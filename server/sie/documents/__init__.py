"""An organisation's files, their versions and their text."""
