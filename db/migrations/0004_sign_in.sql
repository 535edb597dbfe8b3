-- Signing in from a browser: a one-time link is exchanged for a session.

CREATE TABLE sign_ins (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    user_id uuid NOT NULL,
    kind text NOT NULL CHECK (kind IN ('link', 'session')),
    secret_hash bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    ended_at timestamptz,  -- When it was used or signed out of, or its user was deactivated.
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_sign_ins_user ON sign_ins (user_id) WHERE ended_at IS NULL;
CALL isolate_by_tenant('sign_ins', 'SELECT, INSERT, UPDATE (ended_at)');
CREATE POLICY owner_reads ON sign_ins FOR SELECT TO CURRENT_USER USING (true);

-- Still the server's one way across tenants. A secret works only as the kind it was issued as.
DROP FUNCTION authenticate;
CREATE FUNCTION authenticate(presented_hash bytea, presented_kind text DEFAULT 'token')
RETURNS SETOF users
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    IF presented_kind = 'token' THEN
        RETURN QUERY
        SELECT users.* FROM api_tokens JOIN users ON users.id = api_tokens.user_id
        WHERE token_hash = presented_hash AND revoked_at IS NULL AND active;
    ELSE
        RETURN QUERY
        SELECT users.* FROM sign_ins JOIN users ON users.id = sign_ins.user_id
        WHERE secret_hash = presented_hash AND kind = presented_kind
          AND ended_at IS NULL AND expires_at > now() AND active;
    END IF;
END $$;
REVOKE ALL ON FUNCTION authenticate FROM PUBLIC;
GRANT EXECUTE ON FUNCTION authenticate TO sie_app;
