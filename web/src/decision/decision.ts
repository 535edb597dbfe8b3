import { graphql } from "~/api/generated";
import type { CollaboratorRole, DecisionQuery } from "~/api/generated/graphql";

// Nothing here touches a scenario: reading one is recorded as a reveal.
export const DECISION = graphql(`
  query Decision($decisionId: ID!) {
    decision(decisionId: $decisionId) {
      id
      title
      description
      options
      scope
      asOf
      status
      createdAt
      approvedAt
      closingReason
      supersededById
      tags { id name color }
      collaborators { role user { id name } }
      gate { open reason }
      me {
        role
        canAnswer
        canEditScenarios
        canApprove
        canManage
        preferences { notifyOnStatusChange notifyOnNewComment notifyOnScenarioAdded }
      }
    }
  }
`);

export type Decision = NonNullable<DecisionQuery["decision"]>;

export function isOpen({ status }: Decision) {
  return status === "INQUIRY" || status === "EVALUATION";
}

export const PARTS: Record<Exclude<CollaboratorRole, "INITIATOR">, string> = {
  REVIEWER: "Reviewer: answers the questions",
  APPROVER: "Approver: answers, then approves",
  CONTRIBUTOR: "Contributor: adds scenarios",
  OBSERVER: "Observer: reads",
};
