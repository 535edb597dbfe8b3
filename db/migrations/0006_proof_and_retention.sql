-- The Merkle log, its signed checkpoints, and retention.

-- Public keys, as a convenience for clients. The sealer's own disk is the authority.
CREATE TABLE audit_keys (
    number integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key text NOT NULL UNIQUE
);
GRANT SELECT, INSERT ON audit_keys TO sie_app;

-- The hash of the leaf at a position, then that of each larger complete subtree that ends there.
CREATE TABLE audit_tree (
    tenant_id uuid NOT NULL,
    position bigint NOT NULL,
    hashes bytea NOT NULL,
    PRIMARY KEY (tenant_id, position)
);
CALL make_append_only('audit_tree');

CREATE TABLE audit_checkpoints (
    tenant_id uuid PRIMARY KEY REFERENCES tenants,
    note text NOT NULL
) WITH (fillfactor = 20);
CALL isolate_by_tenant('audit_checkpoints', 'SELECT, INSERT, UPDATE');

-- Tenants whose log has outgrown its checkpoint. Any replica may add one; the key's holder signs.
CREATE TABLE signer_queue (tenant uuid PRIMARY KEY)
    WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500);
GRANT SELECT, INSERT, DELETE ON signer_queue TO sie_app;
INSERT INTO signer_queue SELECT id FROM tenants;

CREATE TABLE audit_epochs (
    tenant_id uuid NOT NULL REFERENCES tenants,
    epoch integer NOT NULL,
    last_known_checkpoint text,
    entries_kept bigint NOT NULL,
    opened_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, epoch)
);
CALL make_append_only('audit_epochs');

CREATE TABLE legal_holds (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    is_held boolean NOT NULL,
    reason text NOT NULL,
    arrival bigint GENERATED ALWAYS AS IDENTITY,
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id)
);
CREATE INDEX idx_legal_holds_decision ON legal_holds (decision_id, arrival DESC);
CALL make_append_only('legal_holds');

CREATE TABLE purges (
    decision_id uuid PRIMARY KEY,
    tenant_id uuid NOT NULL,
    entry_ids uuid[] NOT NULL,
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id)
);
CALL make_append_only('purges');

-- A purge is the one exception. It runs as the owner, since the server's role may not update these.
CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND current_setting('sie.purging', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE insufficient_privilege USING MESSAGE = format('%s is append-only', TG_TABLE_NAME);
END $$;
