import type { KeyboardEvent, ReactNode, SubmitEvent } from "react";
import { useTask } from "~/lib/useTask";
import type { Look } from "./Action";
import { Problem } from "./Problem";

/** The trimmed value of the control with this name. */
export type Fields = (name: string) => string;

type Props = {
  submit: string;
  look?: Look | "ordinary";
  onSubmit: (field: Fields) => unknown;
  /** Shown next to the submit button. */
  beside?: ReactNode;
  children: ReactNode;
};

export function Form({ submit, look = "primary", onSubmit, beside, children }: Props) {
  const { start, isBusy, problem } = useTask();

  function send(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    start(() => onSubmit((name) => String(data.get(name) ?? "").trim()));
  }

  function sendOnShortcut(event: KeyboardEvent<HTMLFormElement>) {
    if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }

  return (
    <form className="stack" onSubmit={send} onKeyDown={sendOnShortcut}>
      {children}
      <Problem>{problem}</Problem>
      <div className="row">
        <button type="submit" className={look} aria-busy={isBusy}>
          {submit}
        </button>
        {beside}
      </div>
    </form>
  );
}
