import { useQuery } from "@apollo/client/react";
import { Answer } from "~/questions/Answer";
import { INQUIRY, type Inquiry } from "~/questions/inquiry";
import { Premise } from "~/questions/Premise";
import { describeStance } from "~/questions/StancePrompt";
import { Loaded } from "~/ui/Loaded";
import { Person } from "~/ui/Person";
import { Section } from "~/ui/Section";

export function Judgments({ decisionId }: { decisionId: string }) {
  return (
    <Loaded query={useQuery(INQUIRY, { variables: { decisionId } })}>
      {({ decision }) =>
        decision && (
          <>
            <Disagreements disagreements={decision.disagreements} />
            <Exchanges questions={decision.questions} />
            <Stances stances={decision.stances} />
          </>
        )
      }
    </Loaded>
  );
}

function Disagreements({ disagreements }: Pick<Inquiry, "disagreements">) {
  if (disagreements.length === 0) return null;
  return (
    <Section title="Where we disagree">
      {disagreements.map(({ question, kind, judgments }) => (
        <div key={question.id + kind} className="card stack">
          <p className="strong">
            {question.ask}{" "}
            <span className="badge warm">
              Different {kind === "NUMBERS" ? "figures" : "choices"}
            </span>
          </p>
          <div className="columns">
            {judgments.map((judgment) => (
              <Answer key={judgment.id} judgment={judgment} />
            ))}
          </div>
        </div>
      ))}
    </Section>
  );
}

function Exchanges({ questions }: Pick<Inquiry, "questions">) {
  return (
    <Section title="Questions and answers">
      {questions.map((question) => (
        <div key={question.id} className="exchange stack">
          <p className="strong">{question.ask}</p>
          <Premise question={question} />
          {question.judgments.map((judgment) => (
            <Answer key={judgment.id} judgment={judgment} />
          ))}
          {question.judgments.length === 0 && (
            <p className="quiet">No answer that you may read yet.</p>
          )}
        </div>
      ))}
    </Section>
  );
}

function Stances({ stances }: Pick<Inquiry, "stances">) {
  if (stances.length === 0) return null;
  return (
    <Section title="Confidence, before and after">
      {stances.map((stance) => (
        <Person
          key={stance.user.id + stance.moment}
          user={stance.user}
          detail={`${stance.moment === "BEFORE" ? "Before" : "After"}: ${describeStance(stance)}`}
        />
      ))}
    </Section>
  );
}
