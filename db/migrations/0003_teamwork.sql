-- From answers to approval: stances, comments, scenarios, notifications and the change feed.

ALTER TABLE tenants ADD routine_may_skip_gate boolean NOT NULL DEFAULT false;

ALTER TABLE decisions
    ADD approved_at timestamptz,
    ADD superseded_by uuid,
    ADD closing_reason text,
    ADD FOREIGN KEY (tenant_id, superseded_by) REFERENCES decisions (tenant_id, id);

-- Set once someone is seated who could already read colleagues' answers.
ALTER TABLE decision_collaborators ADD joined_unsealed boolean NOT NULL DEFAULT false;

ALTER TABLE human_judgments
    ADD data_owner_id uuid,
    ADD data_due date,
    ADD after_seeing_others boolean NOT NULL DEFAULT false,
    ADD after_reveal boolean NOT NULL DEFAULT false,
    ADD FOREIGN KEY (tenant_id, data_owner_id) REFERENCES users (tenant_id, id);

CREATE OR REPLACE VIEW current_judgments WITH (security_invoker) AS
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
    (SELECT e.created_at FROM judgment_events e WHERE e.deleted_judgment_id = j.id) AS deleted_at,
    data_owner_id, data_due, after_seeing_others, after_reveal
FROM human_judgments j
ORDER BY decision_id, question_id, user_id, arrival DESC;

-- How sure a person is, and which way they lean.
CREATE TABLE stances (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    user_id uuid NOT NULL,
    moment text NOT NULL CHECK (moment IN ('before', 'after')),
    confidence integer NOT NULL CHECK (confidence BETWEEN 0 AND 100),
    leaning text,
    arrival bigint GENERATED ALWAYS AS IDENTITY,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_stances_decision ON stances (decision_id);
CALL make_append_only('stances');

CREATE TABLE comments (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    user_id uuid NOT NULL,
    text text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_comments_decision ON comments (decision_id, created_at);
CALL make_append_only('comments');


-- Scenarios and approval

ALTER TABLE scenarios ADD content jsonb;  -- A template's wording.

-- A decision keeps its own copy of the wording, so that editing a template never alters it.
ALTER TABLE decision_scenarios
    ADD title text NOT NULL,
    ADD description text NOT NULL,
    ADD course text,  -- For a generated scenario, the option or generic course that it describes.
    ADD written_by uuid,  -- Whoever last added or revised it by hand.
    ADD risk_score_by uuid,
    ADD financial_impact_by uuid,
    ADD FOREIGN KEY (tenant_id, written_by) REFERENCES users (tenant_id, id),
    ADD FOREIGN KEY (tenant_id, risk_score_by) REFERENCES users (tenant_id, id),
    ADD FOREIGN KEY (tenant_id, financial_impact_by) REFERENCES users (tenant_id, id),
    ADD UNIQUE (tenant_id, id),
    ADD UNIQUE (decision_id, course);

-- One synthesis: the answers that it drew on, and the result of its neutrality check.
CREATE TABLE scenario_runs (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    judgment_ids uuid[] NOT NULL,
    neutrality jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id)
);
CREATE INDEX idx_scenario_runs_decision ON scenario_runs (decision_id, created_at);
CALL make_append_only('scenario_runs');

-- The first time that a person saw a decision's scenarios.
CREATE TABLE scenario_reveals (
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    user_id uuid NOT NULL,
    skipped_gate boolean NOT NULL,
    revealed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (decision_id, user_id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id)
);
CALL make_append_only('scenario_reveals');

CREATE TABLE approvals (
    decision_id uuid PRIMARY KEY,
    tenant_id uuid NOT NULL,
    scenario_id uuid NOT NULL,
    approved_by uuid NOT NULL,
    justification text NOT NULL,
    published jsonb NOT NULL,  -- Titles and trade-offs, for everyone who may see the decision.
    unresolved jsonb NOT NULL,
    frozen jsonb NOT NULL,  -- The selected scenario, the judgments and the state vector.
    approved_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, scenario_id) REFERENCES decision_scenarios (tenant_id, id),
    FOREIGN KEY (tenant_id, approved_by) REFERENCES users (tenant_id, id)
);
CALL make_append_only('approvals');


-- The order of the log, which is the change feed's cursor

ALTER TABLE audit_trail ADD UNIQUE (tenant_id, id);

CREATE TABLE audit_positions (
    tenant_id uuid NOT NULL,
    position bigint NOT NULL,
    entry_id uuid NOT NULL UNIQUE,
    PRIMARY KEY (tenant_id, position),
    FOREIGN KEY (tenant_id, entry_id) REFERENCES audit_trail (tenant_id, id)
);
CALL make_append_only('audit_positions');

-- The sealer's inbox. Like the job queue, it holds only IDs and spans tenants.
CREATE TABLE sealer_queue (
    tenant uuid NOT NULL,
    arrival bigint GENERATED ALWAYS AS IDENTITY,
    entry_id uuid NOT NULL,
    PRIMARY KEY (tenant, arrival)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
GRANT SELECT, INSERT, DELETE ON sealer_queue TO sie_app;

CREATE FUNCTION queue_for_sealing() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO sealer_queue (tenant, entry_id) VALUES (NEW.tenant_id, NEW.id);
    RETURN NULL;
END $$;
CREATE TRIGGER sealed_later AFTER INSERT ON audit_trail FOR EACH ROW EXECUTE FUNCTION queue_for_sealing();

DO $$
DECLARE
    existing uuid;
BEGIN
    FOR existing IN SELECT id FROM tenants LOOP
        PERFORM set_config('sie.tenant_id', existing::text, true);
        INSERT INTO sealer_queue (tenant, entry_id)
        SELECT tenant_id, id FROM audit_trail WHERE tenant_id = existing
        ORDER BY max(occurred_at) OVER (PARTITION BY stream_id ORDER BY sequence), sequence;
    END LOOP;
    PERFORM set_config('sie.tenant_id', '', true);
END $$;


-- Telling people and other services. These rows follow from the log, and are not audited again.

-- It names an event and holds none of its content, so it can reveal no question or answer.
CREATE TABLE notifications (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    user_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    entry_id uuid NOT NULL,
    kind text NOT NULL,
    message text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    read_at timestamptz,
    mailed_at timestamptz,
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, entry_id) REFERENCES audit_trail (tenant_id, id)
);
CREATE INDEX idx_notifications_inbox ON notifications (user_id, created_at DESC, id DESC);
CREATE INDEX idx_notifications_entry ON notifications (entry_id);
CALL isolate_by_tenant('notifications', 'SELECT, INSERT, UPDATE (read_at, mailed_at)');

CREATE TABLE webhooks (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL REFERENCES tenants,
    url text NOT NULL,
    actions text[] NOT NULL,  -- Empty means all.
    secret text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    removed_at timestamptz,
    UNIQUE (tenant_id, id)
);
CALL isolate_by_tenant('webhooks', 'SELECT, INSERT, UPDATE (removed_at)');

CREATE TABLE webhook_deliveries (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    webhook_id uuid NOT NULL,
    position bigint NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    last_result text,
    delivered_at timestamptz,
    UNIQUE (webhook_id, position),
    FOREIGN KEY (tenant_id, webhook_id) REFERENCES webhooks (tenant_id, id),
    FOREIGN KEY (tenant_id, position) REFERENCES audit_positions
);
CALL isolate_by_tenant('webhook_deliveries', 'SELECT, INSERT, UPDATE');
