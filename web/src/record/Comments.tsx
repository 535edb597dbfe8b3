import { useQuery } from "@apollo/client/react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { Decision } from "~/decision/decision";
import { useDraft } from "~/lib/useDraft";
import { useMe } from "~/session/me";
import { Form } from "~/ui/Form";
import { TextArea } from "~/ui/fields";
import { Loaded } from "~/ui/Loaded";
import { Said } from "~/ui/Said";
import { Section } from "~/ui/Section";

const COMMENTS = graphql(`
  query Comments($decisionId: ID!) {
    decision(decisionId: $decisionId) { id comments { id text createdAt user { id name } } }
  }
`);

const ADD = graphql(`
  mutation AddComment($decisionId: ID!, $text: String!) {
    addComment(decisionId: $decisionId, text: $text) { id }
  }
`);

export function Comments({ decision }: { decision: Decision }) {
  const decisionId = decision.id;
  const canComment = useMe().canWrite && decision.me.role !== "OBSERVER";
  const { draft, bind, discard } = useDraft(`comment.${decisionId}`, { text: "" });

  return (
    <Section title="Comments">
      <Loaded query={useQuery(COMMENTS, { variables: { decisionId } })}>
        {({ decision: found }) =>
          found?.comments.length ? (
            found.comments.map(({ id, user, createdAt, text }) => (
              <Said key={id} user={user} at={createdAt}>
                <p className="prose" dir="auto">
                  {text}
                </p>
              </Said>
            ))
          ) : (
            <p className="quiet">None yet.</p>
          )
        }
      </Loaded>
      {canComment && (
        <Form
          submit="Comment"
          look="ordinary"
          onSubmit={() => mutate(ADD, { decisionId, text: draft.text }).then(discard)}
        >
          <TextArea
            label="Add a comment"
            hint="Unlike answers, comments are not sealed."
            required
            {...bind("text")}
          />
        </Form>
      )}
    </Section>
  );
}
