import type { ReactNode } from "react";
import { useTask } from "~/lib/useTask";
import { Problem } from "./Problem";

export type Look = "primary" | "plain" | "danger";

type Props = { run: () => unknown; look?: Look; label?: string; children: ReactNode };

/** A button that waits for its work, and says so if that fails. */
export function Action({ run, look, label, children }: Props) {
  const { start, isBusy, problem } = useTask();
  return (
    <>
      <button
        type="button"
        className={look}
        aria-label={label}
        aria-busy={isBusy}
        onClick={() => start(run)}
      >
        {children}
      </button>
      <Problem>{problem}</Problem>
    </>
  );
}
