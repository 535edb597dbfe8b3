import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { Link } from "wouter";
import { readOnce } from "~/api/client";
import { graphql } from "~/api/generated";
import type { DecisionStatus } from "~/api/generated/graphql";
import { download } from "~/lib/download";
import { useMe } from "~/session/me";
import { TAGS } from "~/settings/Tags";
import { Action } from "~/ui/Action";
import { Empty } from "~/ui/Empty";
import { Page } from "~/ui/Page";
import { Search } from "~/ui/Search";
import { Section } from "~/ui/Section";
import { DecisionRows } from "./DecisionRows";
import { FirstSteps } from "./FirstSteps";
import { STATUSES } from "./Status";

const EXPORT = graphql(`
  query ExportDecisions($search: String, $status: DecisionStatus, $filter: DecisionFilter) {
    exportDecisions(search: $search, status: $status, filter: $filter)
  }
`);

export function DecisionList() {
  const me = useMe();
  const tags = useQuery(TAGS).data?.tags ?? [];
  const [search, setSearch] = useState("");
  const [status, setStatus] = useState<DecisionStatus | "">("");
  const [tag, setTag] = useState("");
  const isNarrowed = Boolean(search || status || tag);
  const wanted = { search: search || null, status: status || null, filter: { tag: tag || null } };

  async function exportAll() {
    download("decisions.csv", "text/csv", (await readOnce(EXPORT, wanted)).exportDecisions);
  }

  const actions = (
    <>
      <Action look="plain" run={exportAll}>
        Export CSV
      </Action>
      {me.canWrite && (
        <Link className="button primary" href="/decisions/new">
          New decision
        </Link>
      )}
    </>
  );

  return (
    <Page title="Decisions" actions={actions}>
      <search className="filters">
        <Search label="Search decisions" onSearch={setSearch} />
        <select
          aria-label="Status"
          onChange={(event) => setStatus(event.target.value as DecisionStatus | "")}
        >
          <option value="">Any status</option>
          {Object.entries(STATUSES).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
        {tags.length > 0 && (
          <select aria-label="Tag" onChange={(event) => setTag(event.target.value)}>
            <option value="">Any tag</option>
            {tags.map(({ id, name }) => (
              <option key={id}>{name}</option>
            ))}
          </select>
        )}
      </search>
      {me.canWrite && !isNarrowed && (
        <Section title="Waiting for you">
          <DecisionRows
            wanted={{ filter: { awaitingMe: true } }}
            empty={<p className="quiet">Nothing needs your answer or approval.</p>}
          />
        </Section>
      )}
      <Section title={isNarrowed ? "Matching decisions" : "All decisions"}>
        <DecisionRows
          wanted={wanted}
          empty={
            isNarrowed ? (
              <Empty title="No decision matches">Try fewer words, or clear a filter.</Empty>
            ) : (
              <FirstSteps />
            )
          }
        />
      </Section>
    </Page>
  );
}
