"""People's answers and ratings, which are only ever appended."""
