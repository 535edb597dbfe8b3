"""A fictional manufacturer facing a PFAS ban."""
