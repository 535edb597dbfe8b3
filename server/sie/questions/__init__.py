"""From a decision and its evidence to five questions."""
