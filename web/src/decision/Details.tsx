import { useQuery } from "@apollo/client/react";
import { Link } from "wouter";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { useMe } from "~/session/me";
import { TAGS } from "~/settings/Tags";
import { Section } from "~/ui/Section";
import { Toggle } from "~/ui/Toggle";
import { Closing } from "./Closing";
import { Collaborators } from "./Collaborators";
import type { Decision } from "./decision";

const TAG = graphql(`
  mutation TagDecision($decisionId: ID!, $tagId: ID!, $tagged: Boolean!) {
    tagDecision(decisionId: $decisionId, tagId: $tagId, tagged: $tagged) { id }
  }
`);

const SET_PREFERENCES = graphql(`
  mutation SetPreferences(
    $decisionId: ID!
    $notifyOnStatusChange: Boolean
    $notifyOnNewComment: Boolean
    $notifyOnScenarioAdded: Boolean
  ) {
    setNotificationPreferences(
      decisionId: $decisionId
      notifyOnStatusChange: $notifyOnStatusChange
      notifyOnNewComment: $notifyOnNewComment
      notifyOnScenarioAdded: $notifyOnScenarioAdded
    ) { id }
  }
`);

const NEWS = [
  ["notifyOnStatusChange", "The status changes"],
  ["notifyOnNewComment", "Someone comments"],
  ["notifyOnScenarioAdded", "A scenario is added"],
] as const;

export function Details({ decision }: { decision: Decision }) {
  const { canWrite } = useMe();
  const { preferences, role, canManage } = decision.me;
  return (
    <div className="document">
      <Collaborators decision={decision} />
      {canWrite && role !== "OBSERVER" && <Tagging decision={decision} />}
      {canWrite && preferences && (
        <Section title="Notify me when">
          {NEWS.map(([name, label]) => (
            <Toggle
              key={name}
              label={label}
              isOn={preferences[name]}
              save={(isOn) => mutate(SET_PREFERENCES, { decisionId: decision.id, [name]: isOn })}
            />
          ))}
        </Section>
      )}
      {canManage && <Closing decision={decision} />}
    </div>
  );
}

function Tagging({ decision }: { decision: Decision }) {
  const tags = useQuery(TAGS).data?.tags ?? [];
  return (
    <Section title="Tags">
      {tags.map((tag) => (
        <Toggle
          key={tag.id}
          label={tag.name}
          isOn={decision.tags.some(({ id }) => id === tag.id)}
          save={(tagged) => mutate(TAG, { decisionId: decision.id, tagId: tag.id, tagged })}
        />
      ))}
      <p className="quiet small">
        Create tags in <Link href="/settings">Settings</Link>.
      </p>
    </Section>
  );
}
