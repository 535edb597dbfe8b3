-- A term's rows lie all over the table, so the key carries their links, and a search reads only it.
-- An index entry holds 2,704 bytes, so a document's links for one term come in parts of 128.
ALTER TABLE concept_links DROP CONSTRAINT concept_links_pkey, ADD part integer NOT NULL DEFAULT 0,
    NO FORCE ROW LEVEL SECURITY;

WITH long AS (DELETE FROM concept_links WHERE cardinality(passage_ids) > 128 RETURNING *)
INSERT INTO concept_links (tenant_id, term, document_id, part, passage_ids, weights)
SELECT tenant_id, term, document_id, start / 128,
    passage_ids[start:start + 127], weights[start:start + 127]
FROM long, generate_series(1, cardinality(passage_ids), 128) start;

ALTER TABLE concept_links ALTER part DROP DEFAULT, FORCE ROW LEVEL SECURITY,
    ADD PRIMARY KEY (tenant_id, term, document_id, part) INCLUDE (passage_ids, weights),
    -- Until a vacuum has seen a row, a search must still visit it in the table.
    SET (autovacuum_vacuum_insert_scale_factor = 0.02);
