"""Finding the passages that bear on a decision."""
