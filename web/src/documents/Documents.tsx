import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { graphql } from "~/api/generated";
import { day } from "~/lib/dates";
import { sentence } from "~/lib/words";
import { useMe } from "~/session/me";
import { Dialog } from "~/ui/Dialog";
import { Empty } from "~/ui/Empty";
import { Loaded } from "~/ui/Loaded";
import { More } from "~/ui/More";
import { Page } from "~/ui/Page";
import { Search } from "~/ui/Search";
import { DocumentText } from "./DocumentText";
import { DropZone } from "./DropZone";
import { EditDocument } from "./EditDocument";

const DOCUMENTS = graphql(`
  query Documents($search: String, $after: String) {
    documents(first: 50, search: $search, after: $after) {
      edges { node { ...DocumentLabels } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function Documents() {
  const { canWrite } = useMe();
  const [search, setSearch] = useState("");
  return (
    <Page title="Documents" lead="The questions quote these. A right date and type help them.">
      {canWrite && <DropZone />}
      <search className="filters">
        <Search label="Search titles" onSearch={setSearch} />
      </search>
      <DocumentRows search={search || null} />
    </Page>
  );
}

function DocumentRows({ search, after }: { search: string | null; after?: string }) {
  const { canWrite } = useMe();
  return (
    <Loaded query={useQuery(DOCUMENTS, { variables: { search, after } })}>
      {({ documents: { edges, pageInfo } }) => {
        if (edges.length === 0) {
          return search ? (
            <Empty title="No document matches">The search reads titles and file names.</Empty>
          ) : (
            <Empty title="No documents yet">
              Start with board memos, incident reports, budgets and contracts.
            </Empty>
          );
        }
        return (
          <div>
            <ul className="rows">
              {edges.map(({ node }) => (
                <li key={node.id}>
                  <div>
                    <Dialog button={node.title} look="link" title={node.title} isWide>
                      {() => <DocumentText documentId={node.id} version={node.version} />}
                    </Dialog>
                    <p className="quiet small">{node.path}</p>
                  </div>
                  {node.domain && <span className="badge accent">{node.domain}</span>}
                  <span className="badge">{sentence(node.documentType)}</span>
                  <span className="quiet small date">{node.date ? day(node.date) : "Undated"}</span>
                  {canWrite && <EditDocument document={node} />}
                </li>
              ))}
            </ul>
            <More after={pageInfo}>
              {(cursor) => <DocumentRows search={search} after={cursor} />}
            </More>
          </div>
        );
      }}
    </Loaded>
  );
}
