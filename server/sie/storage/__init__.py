"""PostgreSQL, Redis and the job queue."""
