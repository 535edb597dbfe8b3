"""Courses of action with their trade-offs, in the words of people and documents."""
