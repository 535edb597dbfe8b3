-- Tenants, decisions, the inquiry and its audit trail.
-- References between tenant tables include tenant_id, because foreign keys ignore row-level security.

CREATE EXTENSION IF NOT EXISTS "uuid-ossp";
CREATE EXTENSION IF NOT EXISTS vector;

-- Holds the server's privileges. Roles belong to the cluster, so another database may have made it.
DO $$ BEGIN
    IF to_regrole('sie_app') IS NULL THEN CREATE ROLE sie_app NOLOGIN; END IF;
EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL;
END $$;
GRANT USAGE ON SCHEMA public TO sie_app;

-- A reused connection reports '' and not NULL once the transaction that set the tenant has ended.
CREATE FUNCTION current_tenant() RETURNS uuid LANGUAGE sql STABLE PARALLEL SAFE
RETURN nullif(current_setting('sie.tenant_id', true), '')::uuid;

CREATE PROCEDURE isolate_by_tenant(tenant_table regclass, privileges text) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        'ALTER TABLE %1$s ALTER tenant_id SET DEFAULT current_tenant(),
             ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
         CREATE POLICY own_tenant ON %1$s USING (tenant_id = (SELECT current_tenant()));
         GRANT %2$s ON %1$s TO sie_app',
        tenant_table, privileges);
END $$;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE = format('%s is append-only', TG_TABLE_NAME);
END $$;

-- ALWAYS keeps the trigger firing under session_replication_role = replica.
CREATE PROCEDURE make_append_only(tenant_table regclass) LANGUAGE plpgsql AS $$
BEGIN
    CALL isolate_by_tenant(tenant_table, 'SELECT, INSERT');
    EXECUTE format(
        'CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON %1$s
             EXECUTE FUNCTION refuse_change();
         ALTER TABLE %1$s ENABLE ALWAYS TRIGGER append_only',
        tenant_table);
END $$;


-- Identity

CREATE TABLE tenants (
    id uuid PRIMARY KEY DEFAULT current_tenant(),
    name text NOT NULL,
    handle text UNIQUE,  -- Set on the tenants that `sie serve` makes, so that it finds them again.
    created_at timestamptz NOT NULL DEFAULT now()
);
ALTER TABLE tenants ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY own_tenant ON tenants USING (id = (SELECT current_tenant()));
GRANT SELECT, INSERT, UPDATE ON tenants TO sie_app;

CREATE TABLE users (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL REFERENCES tenants,
    email text NOT NULL,
    name text NOT NULL,
    role text NOT NULL CHECK (role IN ('admin', 'executive', 'planner', 'viewer', 'auditor')),
    domains text[] NOT NULL DEFAULT '{}',
    active boolean NOT NULL DEFAULT true,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (tenant_id, id),
    UNIQUE (tenant_id, email)
);
CALL isolate_by_tenant('users', 'SELECT, INSERT, UPDATE');

CREATE TABLE api_tokens (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    user_id uuid NOT NULL,
    name text NOT NULL,
    token_hash bytea NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz,
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_api_tokens_user ON api_tokens (user_id);
CALL isolate_by_tenant('api_tokens', 'SELECT, INSERT, UPDATE (revoked_at)');

-- Forced row-level security binds the owner too, who must find a tenant before entering it.
CREATE POLICY owner_reads ON tenants FOR SELECT TO CURRENT_USER USING (true);
CREATE POLICY owner_reads ON users FOR SELECT TO CURRENT_USER USING (true);
CREATE POLICY owner_reads ON api_tokens FOR SELECT TO CURRENT_USER USING (true);

-- The server's one way across tenants: a token says which tenant to enter.
CREATE FUNCTION authenticate(presented_hash bytea) RETURNS SETOF users
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
BEGIN
    RETURN QUERY
    SELECT users.* FROM api_tokens JOIN users ON users.id = api_tokens.user_id
    WHERE token_hash = presented_hash AND revoked_at IS NULL AND active;
END $$;
REVOKE ALL ON FUNCTION authenticate FROM PUBLIC;
GRANT EXECUTE ON FUNCTION authenticate TO sie_app;

-- The password of the role that the server connects as. Only the owner can read it.
CREATE TABLE server_login (password text NOT NULL);
INSERT INTO server_login VALUES (gen_random_uuid()::text || gen_random_uuid()::text);


-- Decisions

CREATE TABLE decisions (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL REFERENCES tenants,
    title text NOT NULL,
    description text NOT NULL,
    decision_type text NOT NULL,
    scope text NOT NULL,
    options text[] NOT NULL,
    as_of date,  -- Null means the day of asking.
    external_ref text,
    status text NOT NULL DEFAULT 'inquiry'
        CHECK (status IN ('inquiry', 'evaluation', 'approved', 'withdrawn', 'superseded')),
    created_by uuid NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (tenant_id, id),
    UNIQUE (tenant_id, external_ref),
    FOREIGN KEY (tenant_id, created_by) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_decisions_newest ON decisions (tenant_id, created_at DESC, id DESC);
CALL isolate_by_tenant('decisions', 'SELECT, INSERT, UPDATE');

CREATE TABLE decision_collaborators (
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    user_id uuid NOT NULL,
    role varchar(50) NOT NULL
        CHECK (role IN ('initiator', 'reviewer', 'approver', 'contributor', 'observer')),
    added_by uuid,
    added_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (decision_id, user_id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id),
    FOREIGN KEY (tenant_id, added_by) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_decision_collaborators_user ON decision_collaborators (user_id);
CALL isolate_by_tenant('decision_collaborators', 'SELECT, INSERT, UPDATE, DELETE');

CREATE TABLE decision_collaborator_preferences (
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    user_id uuid NOT NULL,
    notify_on_status_change boolean NOT NULL DEFAULT true,
    notify_on_new_comment boolean NOT NULL DEFAULT true,
    notify_on_scenario_added boolean NOT NULL DEFAULT true,
    PRIMARY KEY (decision_id, user_id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (decision_id, user_id) REFERENCES decision_collaborators
);
CALL isolate_by_tenant('decision_collaborator_preferences', 'SELECT, INSERT, UPDATE, DELETE');


-- The inquiry

-- One run of the generator, with why each candidate won or lost.
CREATE TABLE question_sets (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    context_hash text NOT NULL,
    diagnostics jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id)
);
CREATE INDEX idx_question_sets_decision ON question_sets (decision_id, created_at);
CALL make_append_only('question_sets');

CREATE TABLE socratic_questions (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    question_text text NOT NULL,
    premise text,
    ask text NOT NULL,
    category varchar(50) NOT NULL CHECK (category IN
        ('assumptions', 'perspectives', 'trade-offs', 'failure-modes', 'second-order-effects')),
    context_snippets jsonb NOT NULL,
    document_ids uuid[] NOT NULL,  -- Its sources, which decide who may see it.
    generated_by varchar(50) NOT NULL CHECK (generated_by IN ('dynamic-llm', 'evidence', 'hardcoded')),
    kind text NOT NULL,
    pattern text NOT NULL,
    unknown text NOT NULL,
    prerequisites text[] NOT NULL,
    required boolean NOT NULL,
    position integer NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    retired_at timestamptz,
    UNIQUE (tenant_id, id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id)
);
-- Retired questions stay on the record, and may be asked again.
CREATE UNIQUE INDEX idx_socratic_questions_decision
    ON socratic_questions (decision_id, question_text) WHERE retired_at IS NULL;
CALL isolate_by_tenant('socratic_questions', 'SELECT, INSERT, UPDATE (retired_at)');

-- A tenant's replacements for the built-in default questions.
CREATE TABLE default_questions (
    tenant_id uuid NOT NULL REFERENCES tenants,
    decision_type text NOT NULL,
    category text NOT NULL,
    ask text NOT NULL,
    PRIMARY KEY (tenant_id, decision_type, category)
);
CALL isolate_by_tenant('default_questions', 'SELECT, INSERT, UPDATE, DELETE');

CREATE TABLE human_judgments (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    question_id uuid NOT NULL,
    user_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    response_text text NOT NULL,
    needs_more_data boolean NOT NULL,
    idempotency_key text,
    -- These three are not known when a row is written. current_judgments fills them from events.
    impact_rating integer CHECK (impact_rating BETWEEN 1 AND 5),
    led_to_decision_change boolean,
    deleted_at timestamptz,
    answered_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (tenant_id, id),
    FOREIGN KEY (tenant_id, question_id) REFERENCES socratic_questions (tenant_id, id),
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id)
);
-- Orders revisions even where the clock steps back.
ALTER TABLE human_judgments ADD arrival bigint GENERATED ALWAYS AS IDENTITY;
CREATE INDEX idx_human_judgments_decision
    ON human_judgments (decision_id, question_id, user_id, arrival DESC);
CREATE INDEX idx_human_judgments_user ON human_judgments (user_id);
CREATE UNIQUE INDEX idx_human_judgments_retry
    ON human_judgments (question_id, user_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
CALL make_append_only('human_judgments');

-- What a person later says of a question or of their answer to it. Each event sets one thing.
CREATE TABLE judgment_events (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    question_id uuid NOT NULL,
    user_id uuid NOT NULL,
    impact_rating integer CHECK (impact_rating BETWEEN 1 AND 5),
    led_to_decision_change boolean,
    deleted_judgment_id uuid UNIQUE,
    arrival bigint GENERATED ALWAYS AS IDENTITY,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    CHECK (num_nonnulls(impact_rating, led_to_decision_change, deleted_judgment_id) = 1),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, question_id) REFERENCES socratic_questions (tenant_id, id),
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id),
    FOREIGN KEY (tenant_id, deleted_judgment_id) REFERENCES human_judgments (tenant_id, id)
);
CREATE INDEX idx_judgment_events_decision
    ON judgment_events (decision_id, question_id, user_id, arrival DESC);
CALL make_append_only('judgment_events');

-- Each person's latest answer to each question, with later events as columns.
CREATE VIEW current_judgments WITH (security_invoker) AS
SELECT DISTINCT ON (decision_id, question_id, user_id)
    id, tenant_id, question_id, user_id, decision_id, response_text, needs_more_data,
    answered_at, created_at, arrival,
    (SELECT e.impact_rating FROM judgment_events e
     WHERE (e.decision_id, e.question_id, e.user_id) = (j.decision_id, j.question_id, j.user_id)
       AND e.impact_rating IS NOT NULL
     ORDER BY e.arrival DESC LIMIT 1) AS impact_rating,
    (SELECT e.led_to_decision_change FROM judgment_events e
     WHERE (e.decision_id, e.question_id, e.user_id) = (j.decision_id, j.question_id, j.user_id)
       AND e.led_to_decision_change IS NOT NULL
     ORDER BY e.arrival DESC LIMIT 1) AS led_to_decision_change,
    (SELECT e.created_at FROM judgment_events e WHERE e.deleted_judgment_id = j.id) AS deleted_at
FROM human_judgments j
ORDER BY decision_id, question_id, user_id, arrival DESC;
GRANT SELECT ON current_judgments TO sie_app;

CREATE TABLE problem_state_vectors (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL UNIQUE,
    strategic_priorities jsonb,
    acknowledged_tradeoffs jsonb,
    unresolved_uncertainties jsonb,
    human_justification text,
    vector_embedding vector(768),
    embedding_model text,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (tenant_id, id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id)
);
CREATE INDEX idx_problem_state_vectors_embedding
    ON problem_state_vectors USING hnsw (vector_embedding vector_cosine_ops);
CALL isolate_by_tenant('problem_state_vectors', 'SELECT, INSERT, UPDATE');


-- Scenarios and tags

CREATE TABLE scenarios (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL REFERENCES tenants,
    title varchar(255) NOT NULL,
    description text,
    template boolean NOT NULL DEFAULT false,
    created_by uuid,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (tenant_id, id),
    FOREIGN KEY (tenant_id, created_by) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_scenarios_template ON scenarios (tenant_id) WHERE template;
CALL isolate_by_tenant('scenarios', 'SELECT, INSERT, UPDATE');

CREATE TABLE decision_scenarios (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    scenario_id uuid NOT NULL,
    is_selected boolean NOT NULL DEFAULT false,
    trade_offs jsonb,
    unresolved_questions jsonb,
    perspectives jsonb,
    financial_impact jsonb,
    risk_score numeric(3, 2) CHECK (risk_score BETWEEN 0 AND 5),
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (decision_id, scenario_id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, scenario_id) REFERENCES scenarios (tenant_id, id)
);
CREATE INDEX idx_decision_scenarios_scenario ON decision_scenarios (scenario_id);
CREATE UNIQUE INDEX idx_decision_scenarios_selected ON decision_scenarios (decision_id) WHERE is_selected;
CALL isolate_by_tenant('decision_scenarios', 'SELECT, INSERT, UPDATE');

CREATE TABLE tags (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL REFERENCES tenants,
    name varchar(100) NOT NULL,
    category varchar(50),
    color varchar(7),
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (tenant_id, id),
    UNIQUE NULLS NOT DISTINCT (tenant_id, name, category)
);
CALL isolate_by_tenant('tags', 'SELECT, INSERT, UPDATE');

CREATE TABLE decision_tags (
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    tag_id uuid NOT NULL,
    tagged_by uuid,
    tagged_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (decision_id, tag_id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, tag_id) REFERENCES tags (tenant_id, id),
    FOREIGN KEY (tenant_id, tagged_by) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_decision_tags_tag ON decision_tags (tag_id);
CALL isolate_by_tenant('decision_tags', 'SELECT, INSERT, DELETE');

CREATE TABLE socratic_question_tags (
    tenant_id uuid NOT NULL,
    question_id uuid NOT NULL,
    tag_id uuid NOT NULL,
    PRIMARY KEY (question_id, tag_id),
    FOREIGN KEY (tenant_id, question_id) REFERENCES socratic_questions (tenant_id, id),
    FOREIGN KEY (tenant_id, tag_id) REFERENCES tags (tenant_id, id)
);
CREATE INDEX idx_socratic_question_tags_tag ON socratic_question_tags (tag_id);
CALL isolate_by_tenant('socratic_question_tags', 'SELECT, INSERT, DELETE');


-- The audit trail

CREATE TABLE audit_trail (
    id uuid PRIMARY KEY,
    tenant_id uuid NOT NULL REFERENCES tenants,
    socratic_session_id uuid,  -- The decision, where the write belongs to one.
    stream_id uuid NOT NULL GENERATED ALWAYS AS (coalesce(socratic_session_id, tenant_id)) STORED,
    sequence bigint NOT NULL,
    action text NOT NULL,
    actor_id uuid,  -- Null for the operator and for the server's own jobs.
    occurred_at timestamptz NOT NULL,
    human_judgment_id uuid,
    problem_state_vector_id uuid,
    content jsonb,  -- Null, like the salt, only once purged.
    salt bytea,
    content_hash bytea NOT NULL,
    response_text text
        GENERATED ALWAYS AS (content #>> '{written,human_judgments,0,response_text}') STORED,
    UNIQUE (stream_id, sequence),
    FOREIGN KEY (tenant_id, socratic_session_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, actor_id) REFERENCES users (tenant_id, id),
    FOREIGN KEY (tenant_id, human_judgment_id) REFERENCES human_judgments (tenant_id, id),
    FOREIGN KEY (tenant_id, problem_state_vector_id) REFERENCES problem_state_vectors (tenant_id, id)
);
CREATE INDEX idx_audit_trail_judgment ON audit_trail (human_judgment_id)
    WHERE human_judgment_id IS NOT NULL;
CALL make_append_only('audit_trail');

-- Held until commit. Writers queue per decision, so that one busy decision delays no other.
CREATE FUNCTION lock_stream(stream uuid) RETURNS void LANGUAGE sql
RETURN pg_advisory_xact_lock(uuid_hash_extended(stream, 0));

CREATE FUNCTION number_audit_entry() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    stream uuid := coalesce(NEW.socratic_session_id, NEW.tenant_id);
BEGIN
    PERFORM lock_stream(stream);
    NEW.sequence := 1 + coalesce(
        (SELECT sequence FROM audit_trail WHERE stream_id = stream ORDER BY sequence DESC LIMIT 1), 0);
    RETURN NEW;
END $$;
CREATE TRIGGER numbered BEFORE INSERT ON audit_trail FOR EACH ROW EXECUTE FUNCTION number_audit_entry();
