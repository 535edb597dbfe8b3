import { Link } from "wouter";
import { useMe } from "~/session/me";
import { Empty } from "~/ui/Empty";

export function FirstSteps() {
  const me = useMe();
  return (
    <Empty title="No decisions yet">
      {me.canWrite ? (
        <ol className="steps">
          <li>
            <Link href="/documents">Add documents</Link>: board memos, incident reports, budgets.
          </li>
          <li>
            <Link href="/decisions/new">Open a decision</Link>, and answer five questions drawn from
            them.
          </li>
          <li>Compare the scenarios, and approve one.</li>
        </ol>
      ) : (
        `Decisions appear here once they have been ${me.isViewer ? "approved" : "opened"}.`
      )}
    </Empty>
  );
}
