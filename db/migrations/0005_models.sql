-- Language models and Cognee.

ALTER TABLE tenants ADD model_percent integer NOT NULL DEFAULT 100
    CHECK (model_percent BETWEEN 0 AND 100);

-- One request for a model's help, whether or not it got any.
CREATE TABLE model_runs (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    purpose text NOT NULL CHECK (purpose IN ('questions', 'scenarios', 'backfill')),
    model text NOT NULL,
    prompt_version text NOT NULL,
    input_tokens integer NOT NULL,
    output_tokens integer NOT NULL,
    latency_ms integer NOT NULL,
    attempts integer NOT NULL,
    fault text,
    proposed integer NOT NULL,
    rejections jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id)
);
CREATE INDEX idx_model_runs_decision ON model_runs (decision_id);
CREATE INDEX idx_model_runs_newest ON model_runs (tenant_id, created_at DESC);
CALL make_append_only('model_runs');

-- Written by a backfill. They are no part of the decision's record, and take no answers.
CREATE TABLE later_questions (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL,
    decision_id uuid NOT NULL,
    drafts jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    UNIQUE (decision_id),
    FOREIGN KEY (tenant_id, decision_id) REFERENCES decisions (tenant_id, id)
);
CALL make_append_only('later_questions');

-- What a Cognee server holds of ours. It follows from the documents, so it is not audited.
CREATE TABLE cognee_copies (
    tenant_id uuid NOT NULL,
    server text NOT NULL,
    document_id uuid NOT NULL,
    version integer NOT NULL,
    dataset_id uuid NOT NULL,
    data_id uuid NOT NULL,
    is_searchable boolean NOT NULL,
    PRIMARY KEY (server, document_id, version),
    FOREIGN KEY (tenant_id, document_id) REFERENCES documents (tenant_id, id)
);
CREATE INDEX idx_cognee_copies_data ON cognee_copies (tenant_id, data_id);
CALL isolate_by_tenant('cognee_copies', 'SELECT, INSERT, UPDATE, DELETE');
