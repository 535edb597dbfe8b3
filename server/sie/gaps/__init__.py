"""The topics that a text leaves unconnected, and questions that would connect them."""
