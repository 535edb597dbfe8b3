import { useState } from "react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { type Decision, isOpen } from "~/decision/decision";
import { Invite } from "~/decision/Invite";
import { names } from "~/lib/words";
import { useMe } from "~/session/me";
import { Action } from "~/ui/Action";
import { Person } from "~/ui/Person";
import { Section } from "~/ui/Section";
import type { Inquiry } from "./inquiry";

const REMIND = graphql(`
  mutation RemindResponders($decisionId: ID!) {
    remindResponders(decisionId: $decisionId) { id name }
  }
`);

type Props = { decision: Decision; progress: Inquiry["progress"] };

export function Progress({ decision, progress }: Props) {
  const me = useMe();
  const [reminded, setReminded] = useState("");
  const canManage = decision.me.canManage && isOpen(decision);
  const areOthersAwaited = progress.some(
    ({ user, awaitedQuestionIds }) => user.id !== me.id && awaitedQuestionIds.length > 0,
  );

  async function remind() {
    const people = (await mutate(REMIND, { decisionId: decision.id })).remindResponders;
    setReminded(people.length > 0 ? `Reminded ${names(people)}.` : "Nobody needed a reminder.");
  }

  return (
    <Section title="Who has answered" actions={canManage && <Invite decision={decision} />}>
      <ul className="stack">
        {progress.map(({ user, answeredQuestionIds, awaitedQuestionIds }) => {
          const answered = answeredQuestionIds.length;
          const total = answered + awaitedQuestionIds.length;
          return (
            <li key={user.id} className="responder">
              <Person user={user} detail={`${answered} of ${total} answered`} />
              <progress aria-label={`${user.name}’s answers`} value={answered} max={total || 1} />
            </li>
          );
        })}
      </ul>
      {canManage && areOthersAwaited && (
        <div className="row">
          <Action run={remind}>Send a reminder</Action>
          <p className="quiet small" role="status">
            {reminded}
          </p>
        </div>
      )}
    </Section>
  );
}
