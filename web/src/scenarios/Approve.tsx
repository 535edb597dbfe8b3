import { useQuery } from "@apollo/client/react";
import { navigate } from "wouter/use-browser-location";
import { mutate, refresh } from "~/api/client";
import { graphql } from "~/api/generated";
import type { ApprovalPreviewQuery, Resolution, ScenarioFragment } from "~/api/generated/graphql";
import { useDraft } from "~/lib/useDraft";
import { items } from "~/lib/words";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { Checkbox, Input, Select, TextArea } from "~/ui/fields";
import { Loaded } from "~/ui/Loaded";
import { TradeOff } from "./TradeOff";

const PREVIEW = graphql(`
  query ApprovalPreview($decisionId: ID!) {
    approvalPreview(decisionId: $decisionId) { scenarioId title optimizesFor sacrifices fingerprint }
  }
`);

const APPROVE = graphql(`
  mutation ApproveDecision($input: ApprovalInput!) {
    approveDecision(input: $input) { id }
  }
`);

export const RESOLUTIONS: Record<Resolution, string> = {
  OPEN: "Still open",
  RESOLVED: "Resolved",
  ACCEPTED: "Going ahead without an answer",
};

type Published = ApprovalPreviewQuery["approvalPreview"][number];
type Side = "optimizesFor" | "sacrifices";
type Props = { decisionId: string; scenario: ScenarioFragment };

export function Approve(props: Props) {
  return (
    <Dialog button="Approve execution" title={`Approve “${props.scenario.title}”`} isWide>
      {() => <Preview {...props} />}
    </Dialog>
  );
}

function Preview({ decisionId, scenario }: Props) {
  const query = useQuery(PREVIEW, { variables: { decisionId }, fetchPolicy: "no-cache" });
  return (
    <Loaded query={query}>
      {({ approvalPreview }) => (
        <Terms decisionId={decisionId} scenario={scenario} preview={approvalPreview} />
      )}
    </Loaded>
  );
}

function Terms({ decisionId, scenario, preview }: Props & { preview: Published[] }) {
  const blank = { justification: "", optimizesFor: "", sacrifices: "" };
  const { draft, bind, discard } = useDraft(`approval.${scenario.id}`, blank);
  const stated = preview.find(({ scenarioId }) => scenarioId === scenario.id);
  const isMissing = (side: Side) => !stated?.[side].length;
  const own = (side: Side) => (isMissing(side) ? { [side]: items(draft[side]) } : {});
  const tradeOff = { ...own("optimizesFor"), ...own("sacrifices") };
  const previewed = preview.map(({ fingerprint }) => fingerprint);

  async function approve(field: Fields) {
    const unresolved = scenario.unresolvedQuestions.map((question, index) => ({
      question,
      state: field(`state.${index}`) as Resolution,
      note: field(`note.${index}`),
    }));
    const { justification } = draft;
    const reviewDate = field("reviewDate") || null;
    await mutate(APPROVE, {
      input: {
        decisionId,
        scenarioId: scenario.id,
        justification,
        unresolved,
        reviewDate,
        previewed,
        ...tradeOff,
      },
    }).catch(async (fault: unknown) => {
      await refresh(); // The preview may be what has changed.
      throw fault;
    });
    discard();
    navigate(`/decisions/${decisionId}/record`);
  }

  return (
    <Form submit="Approve and close the record" onSubmit={approve}>
      <TextArea label="Why this scenario?" required autoFocus {...bind("justification")} />
      {!scenario.statesTradeOff && (
        <p className="notice">Nobody has stated this scenario’s whole trade-off, so please do.</p>
      )}
      {isMissing("optimizesFor") && (
        <TextArea label="What does it optimise for?" required {...bind("optimizesFor")} />
      )}
      {isMissing("sacrifices") && (
        <TextArea label="What does it sacrifice?" required {...bind("sacrifices")} />
      )}

      <h3>Where its unresolved questions stand</h3>
      {scenario.unresolvedQuestions.map((question, index) => (
        <fieldset key={question} className="resolution">
          <legend>{question}</legend>
          <div className="columns">
            <Select label="State" name={`state.${index}`} choices={RESOLUTIONS} />
            <Input label="Note (optional)" name={`note.${index}`} />
          </div>
        </fieldset>
      ))}

      <Input
        label="When should we ask how it turned out?"
        hint="If you leave this empty, in 90 days."
        type="date"
        name="reviewDate"
      />

      <h3>What approval publishes</h3>
      <p className="quiet">
        Everyone who may see this decision, Viewers too, will read the text below. Answers cannot
        change afterwards.
      </p>
      {preview.map((it) => (
        <div key={it.scenarioId} className="card stack tight">
          <p className="strong">{it.title}</p>
          <TradeOff of={it === stated ? { ...it, ...tradeOff } : it} />
        </div>
      ))}
      <Checkbox key={previewed.join()} label="I have read what will be published" required />
    </Form>
  );
}
