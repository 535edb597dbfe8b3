import { useQuery } from "@apollo/client/react";
import { ONCE_A_VISIT } from "~/api/client";
import { graphql } from "~/api/generated";
import { Loaded } from "~/ui/Loaded";

const TEXT = graphql(`
  query DocumentText($documentId: ID!, $version: Int!) {
    document(documentId: $documentId) { id version withdrawnAt text(version: $version) }
  }
`);

/** `cited` counts code points, as the server does. */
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
              {cited ? <Highlighted text={document.text} range={cited} /> : document.text}
            </section>
          </>
        )
      }
    </Loaded>
  );
}

function Highlighted({ text, range }: { text: string; range: [number, number] }) {
  const [start, end] = range.map((codePoints) => indexAfter(text, codePoints));
  return (
    <>
      {text.slice(0, start)}
      <mark ref={bringIntoView}>{text.slice(start, end)}</mark>
      {text.slice(end)}
    </>
  );
}

function bringIntoView(mark: HTMLElement | null) {
  mark?.scrollIntoView({ block: "center" });
}

/** A JavaScript string counts an emoji, or any other character past U+FFFF, as two. */
function indexAfter(text: string, codePoints: number) {
  let index = 0;
  for (let seen = 0; seen < codePoints; seen += 1) {
    index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  }
  return index;
}
