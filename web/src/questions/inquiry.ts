import { graphql } from "~/api/generated";
import type { InquiryQuery, QuestionCategory } from "~/api/generated/graphql";

graphql(`
  fragment Judgment on Judgment {
    id
    user { id name }
    userResponse
    needsMoreData
    dataOwner { id name }
    dataDue
    answeredAt
    afterSeeingOthers
    afterReveal
    revisions { userResponse needsMoreData answeredAt }
  }
`);

graphql(`
  fragment Question on SocraticQuestion {
    id
    category
    premise
    ask
    strategy
    generatedBy
    requiredResponse
    impactRating
    ledToDecisionChange
    kind
    contextSnippets { ...Snippet }
    answeredBy { id name }
    judgments { ...Judgment }
  }
`);

export const INQUIRY = graphql(`
  query Inquiry($decisionId: ID!) {
    decision(decisionId: $decisionId) {
      id
      questions { ...Question }
      progress { user { id name } answeredQuestionIds awaitedQuestionIds }
      stances { user { id name } moment confidence leaning }
      disagreements { kind question { id ask } judgments { ...Judgment } }
    }
  }
`);

export type Inquiry = NonNullable<InquiryQuery["decision"]>;

export const CATEGORIES: Record<QuestionCategory, string> = {
  ASSUMPTIONS: "Assumptions",
  PERSPECTIVES: "Perspectives",
  TRADE_OFFS: "Trade-offs",
  FAILURE_MODES: "Failure modes",
  SECOND_ORDER_EFFECTS: "Second-order effects",
};
