import { useId } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Decision } from "~/decision/decision";

export function Gate({ decision }: { decision: Decision }) {
  const reasonId = useId();
  const { open, reason } = decision.gate;
  return (
    <div className="gate" data-open={open}>
      <p id={reasonId} role="status">
        {reason ?? "Every question has an answer. The scenarios are open to you."}
      </p>
      <button
        type="button"
        className="primary"
        disabled={!open}
        aria-describedby={reasonId}
        onClick={() => navigate(`/decisions/${decision.id}/scenarios`)}
      >
        Show me scenarios
      </button>
    </div>
  );
}
