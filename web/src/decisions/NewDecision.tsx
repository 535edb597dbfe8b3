import { useQuery } from "@apollo/client/react";
import { Link, useSearch } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { SUPERSEDE } from "~/decision/Closing";
import { DECISION } from "~/decision/decision";
import { useDraft } from "~/lib/useDraft";
import { items } from "~/lib/words";
import { Form } from "~/ui/Form";
import { Input, TextArea } from "~/ui/fields";
import { Page } from "~/ui/Page";

const ANY_DOCUMENT = graphql(`
  query AnyDocument { documents(first: 1) { edges { cursor } } }
`);

const OPEN = graphql(`
  mutation OpenDecision($input: DecisionContextInput!) {
    generateSocraticQuestions(input: $input) { decisionId }
  }
`);

const COMMON_TYPES = [
  "Capital investment",
  "Cost reduction",
  "Hiring",
  "Pricing",
  "Product portfolio",
  "Regulatory response",
  "S&OP",
  "Supplier change",
];

const BLANK = { title: "", description: "", options: "", decisionType: "", scope: "", asOf: "" };

export function NewDecision() {
  const hasNoDocuments = useQuery(ANY_DOCUMENT).data?.documents.edges.length === 0;
  const { draft, bind, discard } = useDraft("decision", BLANK);
  const replaces = new URLSearchParams(useSearch()).get("replaces");

  async function open() {
    const input = {
      ...draft,
      options: items(draft.options),
      decisionType: draft.decisionType || null,
      asOf: draft.asOf || null,
    };
    const [question] = (await mutate(OPEN, { input })).generateSocraticQuestions;
    discard();
    if (question && replaces) {
      const reason = "An assumption no longer held.";
      await mutate(SUPERSEDE, { decisionId: replaces, successorId: question.decisionId, reason });
    }
    navigate(question ? `/decisions/${question.decisionId}` : "/");
  }

  return (
    <Page
      title="New decision"
      lead="Describe it as you would to a colleague. You will get five questions to answer."
      width="narrow"
    >
      {hasNoDocuments && (
        <p className="notice">
          There are no documents yet, so the questions will be general ones.{" "}
          <Link href="/documents">Add documents first</Link>; what you type here is kept.
        </p>
      )}
      {replaces && <Replacing decisionId={replaces} />}
      <Form submit="Get the questions" onSubmit={open}>
        <Input label="What are you deciding?" required {...bind("title")} />
        <TextArea
          label="What is the situation?"
          hint="Names, numbers and dates help to find the right passages."
          required
          rows={4}
          {...bind("description")}
        />
        <TextArea
          label="Which options are on the table?"
          hint="Optional. One a line; each becomes a scenario."
          rows={3}
          {...bind("options")}
        />
        <details>
          <summary>Type, scope and date</summary>
          <div className="columns">
            <Input label="Type" suggestions={COMMON_TYPES} {...bind("decisionType")} />
            <Input label="Product, site or team" {...bind("scope")} />
            <Input label="Ignore documents after" type="date" {...bind("asOf")} />
          </div>
        </details>
      </Form>
    </Page>
  );
}

function Replacing({ decisionId }: { decisionId: string }) {
  const title = useQuery(DECISION, { variables: { decisionId } }).data?.decision?.title;
  return <p className="notice">This will take the place of “{title}”, whose record stays.</p>;
}
