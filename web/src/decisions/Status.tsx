import type { DecisionStatus } from "~/api/generated/graphql";

export const STATUSES: Record<DecisionStatus, string> = {
  INQUIRY: "Answering questions",
  EVALUATION: "Weighing scenarios",
  APPROVED: "Approved",
  WITHDRAWN: "Withdrawn",
  SUPERSEDED: "Superseded",
};

export function Status({ status }: { status: DecisionStatus }) {
  return (
    <span className="badge">
      <span className="dot" data-status={status} />
      {STATUSES[status]}
    </span>
  );
}
