"""Private PostgreSQL and Redis servers, for running with nothing but Python installed."""
