import { type ReactNode, useState } from "react";

type Props = {
  after: { hasNextPage: boolean; endCursor: string | null };
  children: (cursor: string) => ReactNode;
};

/** Each page of a list is its own query and mounts the next, so all of them stay live. */
export function More({ after, children }: Props) {
  const [isWanted, setWanted] = useState(false);
  if (!after.hasNextPage || !after.endCursor) return null;
  if (isWanted) return children(after.endCursor);
  return (
    <button type="button" className="plain more" onClick={() => setWanted(true)}>
      Show more
    </button>
  );
}
