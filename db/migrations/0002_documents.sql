-- Documents with every version of their text, and the search index derived from the current one.

CREATE TABLE documents (
    id uuid PRIMARY KEY DEFAULT uuid_generate_v4(),
    tenant_id uuid NOT NULL REFERENCES tenants,
    key text,  -- The sender's own name for it. Loading the same key again makes a new version.
    path text NOT NULL,
    title text NOT NULL,
    document_type text NOT NULL,
    date date,
    severity text CHECK (severity IN ('low', 'medium', 'high', 'critical')),
    domain text,
    version integer NOT NULL DEFAULT 1,
    file_hash bytea NOT NULL,
    created_by uuid NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    withdrawn_at timestamptz,
    UNIQUE (tenant_id, id),
    FOREIGN KEY (tenant_id, created_by) REFERENCES users (tenant_id, id)
);
CREATE UNIQUE INDEX idx_documents_key ON documents (tenant_id, key) WHERE withdrawn_at IS NULL;
CREATE INDEX idx_documents_file ON documents (tenant_id, file_hash);
CREATE INDEX idx_documents_newest ON documents (tenant_id, created_at DESC, id DESC);
CALL isolate_by_tenant('documents', 'SELECT, INSERT, UPDATE');

CREATE TABLE document_versions (
    tenant_id uuid NOT NULL,
    document_id uuid NOT NULL,
    version integer NOT NULL,
    text text NOT NULL,
    text_hash bytea NOT NULL,
    page_starts integer[] NOT NULL,
    loaded_by uuid NOT NULL,
    loaded_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (document_id, version),
    FOREIGN KEY (tenant_id, document_id) REFERENCES documents (tenant_id, id),
    FOREIGN KEY (tenant_id, loaded_by) REFERENCES users (tenant_id, id)
);
CALL make_append_only('document_versions');

-- All below can be rebuilt from the above, so it is not audited.

CREATE TABLE document_indexes (
    document_id uuid PRIMARY KEY,
    tenant_id uuid NOT NULL,
    indexer text NOT NULL,  -- The embedding model's name, and a digest of the rules used.
    passage_count integer NOT NULL,
    FOREIGN KEY (tenant_id, document_id) REFERENCES documents (tenant_id, id)
);
CREATE INDEX idx_document_indexes_tenant ON document_indexes (tenant_id);
CALL isolate_by_tenant('document_indexes', 'SELECT, INSERT, DELETE');

CREATE TABLE passages (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id uuid NOT NULL,
    document_id uuid NOT NULL,
    position integer NOT NULL,
    start integer NOT NULL,
    page integer,
    salience real NOT NULL,
    embedding halfvec NOT NULL,  -- At the model's own width.
    terms text NOT NULL,
    section text NOT NULL,
    text text NOT NULL,
    findings jsonb NOT NULL,
    finding_embeddings bytea NOT NULL
) WITH (toast_tuple_target = 8160);
ALTER TABLE passages ALTER embedding SET STORAGE MAIN;
CREATE INDEX idx_passages_document ON passages (document_id, position);
-- HNSW needs a fixed width. A model of another width is searched exactly.
CREATE INDEX idx_passages_384 ON passages USING hnsw ((embedding::halfvec(384)) halfvec_ip_ops)
    WHERE vector_dims(embedding) = 384;
CREATE INDEX idx_passages_768 ON passages USING hnsw ((embedding::halfvec(768)) halfvec_ip_ops)
    WHERE vector_dims(embedding) = 768;
CALL isolate_by_tenant('passages', 'SELECT, INSERT, DELETE');

-- The concept graph: concepts, and the passages that link them. It is also the lexical index,
-- since row-level security keeps the planner from using a GIN index for @@ or &&.
CREATE TABLE concepts (
    tenant_id uuid NOT NULL,
    term text COLLATE "C" NOT NULL,
    passage_count integer NOT NULL,
    PRIMARY KEY (tenant_id, term)
) WITH (fillfactor = 70);
CALL isolate_by_tenant('concepts', 'SELECT, INSERT, UPDATE');

CREATE TABLE concept_links (
    tenant_id uuid NOT NULL,
    term text COLLATE "C" NOT NULL,
    document_id uuid NOT NULL,
    passage_ids bigint[] NOT NULL,
    weights real[] NOT NULL,
    PRIMARY KEY (tenant_id, term, document_id)
);
CREATE INDEX idx_concept_links_document ON concept_links (document_id);
CALL isolate_by_tenant('concept_links', 'SELECT, INSERT, DELETE');
