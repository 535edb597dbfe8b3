import { useQuery } from "@apollo/client/react";
import { graphql } from "~/api/generated";
import type { TimelineQuery } from "~/api/generated/graphql";
import { moment } from "~/lib/dates";
import { Loaded } from "~/ui/Loaded";
import { More } from "~/ui/More";

const TIMELINE = graphql(`
  query Timeline($decisionId: ID!, $after: String) {
    changes(decisionId: $decisionId, after: $after) {
      changes { id action occurredAt actor { id name } }
      cursor
      hasMore
    }
  }
`);

const DEEDS: Record<string, string> = {
  "collaborator.added": "invited a colleague",
  "collaborator.preferences_set": "changed their notifications",
  "collaborator.reminded": "sent a reminder",
  "collaborator.removed": "removed a colleague",
  "collaborator.replaced": "handed over a part",
  "comment.added": "commented",
  "decision.approved": "approved the decision",
  "decision.opened": "opened the decision",
  "decision.purged": "erased its questions and answers, as their retention had ended",
  "decision.reaffirmed": "reaffirmed the decision",
  "decision.review_due": "asked how it turned out",
  "decision.superseded": "replaced it with another decision",
  "decision.tagged": "added a tag",
  "decision.untagged": "removed a tag",
  "decision.withdrawn": "withdrew the decision",
  "gate.skipped": "skipped the questions, as routine",
  "hold.placed": "placed a legal hold",
  "hold.released": "released the legal hold",
  "judgment.captured": "answered a question",
  "judgment.deleted": "withdrew an answer",
  "outcome.recorded": "recorded the outcome",
  "question.added": "offered a follow-up question",
  "question.rated": "rated a question",
  "questions.generated": "received the questions",
  "questions.regenerated": "had the questions drawn again",
  "receipt.issued": "took a receipt",
  "scenario.added": "added a scenario",
  "scenario.assessed": "entered figures",
  "scenario.revised": "edited a scenario",
  "scenarios.generated": "had the scenarios drawn up",
  "scenarios.revealed": "first saw the scenarios",
  "stance.recorded": "noted their stance",
  "tripwire.raised": "put an assumption in question",
};

/** The engine's own bookkeeping, which follows from the line before it. */
const UNTOLD = new Set(["decision.status_changed", "state_vector.stored"]);

export function Timeline({ decisionId, after }: { decisionId: string; after?: string }) {
  return (
    <Loaded query={useQuery(TIMELINE, { variables: { decisionId, after } })}>
      {({ changes: feed }) => (
        <>
          <ol className="timeline">
            {runsOf(feed.changes).map(({ change: { id, actor, action, occurredAt }, times }) => (
              <li key={id}>
                <span className="strong">{actor?.name ?? "The engine"}</span>{" "}
                {DEEDS[action] ?? `· ${action.replace(/[._]/g, " ")}`}
                {times > 1 && ` (×${times})`}
                <time className="quiet small detail" dateTime={occurredAt}>
                  {moment(occurredAt)}
                </time>
              </li>
            ))}
          </ol>
          <More after={{ hasNextPage: feed.hasMore, endCursor: feed.cursor }}>
            {(cursor) => <Timeline decisionId={decisionId} after={cursor} />}
          </More>
        </>
      )}
    </Loaded>
  );
}

type Change = TimelineQuery["changes"]["changes"][number];

/** One person doing the same thing several times running is one line. */
function runsOf(changes: Change[]) {
  const runs: { change: Change; times: number }[] = [];
  for (const change of changes.filter(({ action }) => !UNTOLD.has(action))) {
    const last = runs.at(-1);
    const isRepeat =
      last?.change.action === change.action && last.change.actor?.id === change.actor?.id;
    if (isRepeat) last.times += 1;
    else runs.push({ change, times: 1 });
  }
  return runs;
}
