import { graphql } from "~/api/generated";
import type { SnippetFragment } from "~/api/generated/graphql";
import { day } from "~/lib/dates";
import { Dialog } from "~/ui/Dialog";
import { DocumentText } from "./DocumentText";

graphql(`
  fragment Snippet on ContextSnippet { source text metadata }
`);

type Metadata = {
  documentId: string;
  version: number;
  date: string | null;
  page: number | null;
  start: number;
  quote: [number, number] | null;
};

/** A source's name and date, which open it at the cited words. */
export function Citation({ snippet, wording }: { snippet: SnippetFragment; wording?: string }) {
  const { documentId, version, date, page, start, quote } = snippet.metadata as Metadata;
  const [from, to] = quote ?? [0, [...snippet.text].length];
  const dated = `${snippet.source} (${date ? day(date) : "undated"})`;
  return (
    <Dialog
      button={`${wording ?? dated}${page ? `, page ${page}` : ""}`}
      look="link"
      title={dated}
      isWide
    >
      {() => (
        <DocumentText
          documentId={documentId}
          version={version}
          cited={[start + from, start + to]}
        />
      )}
    </Dialog>
  );
}
