import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";

export function OneAtATime({ cards, start }: { cards: ReactNode[]; start: number }) {
  const [wanted, setWanted] = useState(Math.max(start, 0));
  const stage = useRef<HTMLDivElement>(null);
  const index = Math.min(wanted, cards.length - 1);

  function go(to: number) {
    flushSync(() => setWanted(to));
    stage.current?.querySelector("h2")?.focus();
  }

  return (
    <>
      <div ref={stage}>{cards[index]}</div>
      <div className="spread">
        <button type="button" disabled={index === 0} onClick={() => go(index - 1)}>
          Previous
        </button>
        <span className="quiet small">
          {index + 1} of {cards.length}
        </span>
        <button type="button" disabled={index === cards.length - 1} onClick={() => go(index + 1)}>
          Next question
        </button>
      </div>
    </>
  );
}
