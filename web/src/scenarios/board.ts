import { graphql } from "~/api/generated";

graphql(`
  fragment Scenario on Scenario {
    id
    title
    description
    optimizesFor
    sacrifices
    statesTradeOff
    isSelected
    unresolvedQuestions
    writtenBy { id name }
    riskScore
    riskScoreBy { id name }
    financialImpact { npv roiPercent marginImpactPercent currency note summary }
    financialImpactBy { id name }
    perspectives { domain text contextSnippets { ...Snippet } }
  }
`);

/** The server records this as a reveal, so only the screen that shows scenarios asks for it. */
export const BOARD = graphql(`
  query Board($decisionId: ID!) {
    decision(decisionId: $decisionId) {
      id
      scenarios { ...Scenario }
      synthesis { isCurrent }
    }
  }
`);

export const GENERATE = graphql(`
  mutation GenerateScenarios($decisionId: ID!) {
    generateScenarios(decisionId: $decisionId) { id }
  }
`);
