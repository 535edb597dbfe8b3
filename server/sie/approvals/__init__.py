"""The choice of one scenario, and the record frozen with it."""
