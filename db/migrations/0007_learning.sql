-- Outcomes, the critic's follow-ups, and tripwires.

ALTER TABLE approvals ADD review_date date;

-- Set on a follow-up to one person's answer.
ALTER TABLE socratic_questions
    ADD addressed_to uuid,
    ADD FOREIGN KEY (tenant_id, addressed_to) REFERENCES users (tenant_id, id);

-- Two people's answers may each earn the same follow-up.
DROP INDEX idx_socratic_questions_decision;
CREATE UNIQUE INDEX idx_socratic_questions_decision
    ON socratic_questions (decision_id, question_text, addressed_to) NULLS NOT DISTINCT
    WHERE retired_at IS NULL;

CREATE INDEX idx_judgment_events_newest ON judgment_events (tenant_id, arrival DESC);

-- A decision's latest row is its outcome.
CREATE TABLE outcomes (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    summary text NOT NULL,
    succeeded boolean NOT NULL,
    recorded_by uuid NOT NULL,
    recorded_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    arrival bigint GENERATED ALWAYS AS IDENTITY,
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, recorded_by) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_outcomes_decision ON outcomes (decision_id, arrival DESC);
CALL make_append_only('outcomes');

CREATE TABLE tripwires (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    judgment_id uuid NOT NULL,
    owner_id uuid NOT NULL,
    cause text NOT NULL CHECK (cause IN ('document', 'datum_due')),
    premise text NOT NULL,
    ask text NOT NULL,
    context_snippets jsonb NOT NULL,
    document_ids uuid[] NOT NULL,
    raised_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (tenant_id, id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, judgment_id) REFERENCES human_judgments (tenant_id, id),
    FOREIGN KEY (tenant_id, owner_id) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_tripwires_decision ON tripwires (decision_id);
CALL make_append_only('tripwires');

CREATE TABLE reaffirmations (
    tripwire_id uuid PRIMARY KEY,
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    user_id uuid NOT NULL,
    note text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (tenant_id, tripwire_id) REFERENCES tripwires (tenant_id, id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id),
    FOREIGN KEY (tenant_id, user_id) REFERENCES users (tenant_id, id)
);
CREATE INDEX idx_reaffirmations_decision ON reaffirmations (decision_id);
CALL make_append_only('reaffirmations');
