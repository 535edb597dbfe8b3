"""The hashed trail that every write leaves."""
