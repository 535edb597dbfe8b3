import { useQuery } from "@apollo/client/react";
import { ONCE_A_VISIT } from "~/api/client";
import { graphql } from "~/api/generated";
import { Loaded } from "~/ui/Loaded";
import { SourceText } from "./SourceText";

const TEXT = graphql(`
  query DocumentText($documentId: ID!, $version: Int!) {
    document(documentId: $documentId) { id version withdrawnAt text(version: $version) }
  }
`);

type Props = { documentId: string; version: number; cited?: [number, number] };

export function DocumentText({ documentId, version, cited }: Props) {
  return (
    <Loaded query={useQuery(TEXT, { variables: { documentId, version }, ...ONCE_A_VISIT })}>
      {({ document }) =>
        document && (
          <>
            {document.version > version && (
              <p className="notice">This is the version that was cited. There is a newer one.</p>
            )}
            {document.withdrawnAt && <p className="notice">This document has been withdrawn.</p>}
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must scroll it. */}
            <section className="source" aria-label="The document’s text" dir="auto" tabIndex={0}>
              <SourceText text={document.text} cited={cited} />
            </section>
          </>
        )
      }
    </Loaded>
  );
}
