"""The problem state vector: what people said, sorted into priorities, trade-offs and unknowns."""
