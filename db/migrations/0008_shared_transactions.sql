-- For a transaction that serves several decisions, and must not wait while it holds one's lock.
CREATE FUNCTION try_lock_stream(stream uuid) RETURNS boolean LANGUAGE sql
RETURN pg_try_advisory_xact_lock(uuid_hash_extended(stream, 0));
