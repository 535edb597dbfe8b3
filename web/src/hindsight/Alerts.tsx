import { useQuery } from "@apollo/client/react";
import { Link } from "wouter";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { AssumptionFragment } from "~/api/generated/graphql";
import type { Decision } from "~/decision/decision";
import { Citation } from "~/documents/Citation";
import { attributed } from "~/lib/words";
import { useMe } from "~/session/me";
import { Dialog } from "~/ui/Dialog";
import { Form } from "~/ui/Form";
import { TextArea } from "~/ui/fields";
import { Said } from "~/ui/Said";

graphql(`
  fragment Assumption on Assumption {
    decisionId
    decisionTitle
    ask
    judgment { id userResponse answeredAt user { id name } }
    tripwires {
      id
      cause
      premise
      ask
      isOpen
      owner { id name }
      contextSnippets { ...Snippet }
      reaffirmation { note createdAt user { id name } }
    }
  }
`);

const ASSUMPTIONS = graphql(`
  query Assumptions($decisionId: ID!) {
    decision(decisionId: $decisionId) { id assumptions { ...Assumption } }
  }
`);

const REAFFIRM = graphql(`
  mutation Reaffirm($tripwireId: ID!, $note: String!) {
    reaffirmDecision(tripwireId: $tripwireId, note: $note) { id }
  }
`);

export function Alerts({ decision }: { decision: Decision }) {
  const { data } = useQuery(ASSUMPTIONS, { variables: { decisionId: decision.id } });
  return data?.decision?.assumptions.flatMap((assumption) =>
    assumption.tripwires.map((alert) => (
      <Alert key={alert.id} assumption={assumption} alert={alert} decision={decision} />
    )),
  );
}

type Props = {
  assumption: AssumptionFragment;
  alert: AssumptionFragment["tripwires"][number];
  decision: Decision;
};

function Alert({ assumption: { ask, judgment }, alert, decision }: Props) {
  const me = useMe();
  const mayReplace = alert.isOpen && decision.me.canManage;
  const mayReaffirm = mayReplace || (alert.isOpen && alert.owner.id === me.id);
  const [snippet] = alert.cause === "DOCUMENT" ? alert.contextSnippets : [];

  return (
    <section className="card stack" aria-label="An assumption in question">
      <p className="row small">
        <span className={alert.isOpen ? "badge warm" : "badge"}>
          {alert.isOpen ? `A question for ${alert.owner.name}` : "An earlier alert"}
        </span>
      </p>
      {snippet ? (
        <>
          <Said user={judgment.user} at={judgment.answeredAt}>
            <p className="quiet small">{ask}</p>
            <p className="prose">{judgment.userResponse}</p>
          </Said>
          <figure className="premise">
            <blockquote className="quotation" dir="auto">
              {attributed(alert.premise).words}
            </blockquote>
            <figcaption className="row small">
              <Citation snippet={snippet} />
            </figcaption>
          </figure>
        </>
      ) : (
        <p>{alert.premise}</p>
      )}
      <h2 className="ask">{alert.ask}</h2>
      {alert.reaffirmation && (
        <Said user={alert.reaffirmation.user} at={alert.reaffirmation.createdAt}>
          <p className="prose">It stands: {alert.reaffirmation.note}</p>
        </Said>
      )}
      {mayReaffirm && (
        <div className="row">
          <Dialog button="It still stands" title="Reaffirm this decision">
            {() => (
              <Form
                submit="Reaffirm"
                onSubmit={(field) =>
                  mutate(REAFFIRM, { tripwireId: alert.id, note: field("note") })
                }
              >
                <TextArea label="Why does it stand?" name="note" required />
              </Form>
            )}
          </Dialog>
          {mayReplace && (
            <Link className="button" href={`/decisions/new?replaces=${decision.id}`}>
              Decide again
            </Link>
          )}
        </div>
      )}
    </section>
  );
}
