import { type ReactNode, useId, useRef, useState } from "react";
import type { Look } from "./Action";

type Props = {
  /** The content of the button that opens it. */
  button: ReactNode;
  /** The button's name, where its content alone would not tell it from its neighbours. */
  label?: string;
  look?: Look | "link";
  title: string;
  isWide?: boolean;
  children: (close: () => void) => ReactNode;
};

/** The browser's own modal dialog, which holds the focus and gives it back. */
export function Dialog({ button, label, look, title, isWide, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const close = () => dialog.current?.close();

  function open() {
    setOpen(true);
    dialog.current?.showModal();
  }

  return (
    <>
      <button
        type="button"
        className={look}
        aria-label={label}
        aria-haspopup="dialog"
        onClick={open}
      >
        {button}
      </button>
      <dialog
        ref={dialog}
        aria-labelledby={titleId}
        data-wide={isWide}
        onClose={(event) => event.target === dialog.current && setOpen(false)}
      >
        <header>
          <h2 id={titleId}>{title}</h2>
          <button type="button" className="plain" onClick={close}>
            Close
          </button>
        </header>
        {isOpen && <div className="stack">{children(close)}</div>}
      </dialog>
    </>
  );
}
