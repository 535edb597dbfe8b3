/** It is split on these, so that a table's columns line up and a heading stands out. */
const TABLE_OR_HEADING = /^((?:\|.*\n?)+|#{1,6} .*)/m;

/** The extracted text, character for character. `cited` counts code points, as the server does. */
export function SourceText({ text, cited }: { text: string; cited?: [number, number] }) {
  const [start = 0, end = 0] = (cited ?? []).map((codePoints) => indexAfter(text, codePoints));
  let position = 0;

  return text.split(TABLE_OR_HEADING).map((block, index) => {
    const offset = position;
    position += block.length;
    if (!block) return null;
    const kind = block.startsWith("|") ? "table" : "heading";
    const [from, to] = [Math.max(start - offset, 0), Math.max(end - offset, 0)];
    const marked = block.slice(from, to);
    return (
      <span key={offset} className={index % 2 ? kind : undefined}>
        {block.slice(0, from)}
        {marked && <mark ref={start >= offset ? bringIntoView : undefined}>{marked}</mark>}
        {block.slice(to)}
      </span>
    );
  });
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
