import { useState } from "react";
import { Action } from "./Action";
import { Input } from "./fields";

export function Secret({ label, hint, value }: { label: string; hint: string; value: string }) {
  const [isCopied, setCopied] = useState(false);

  async function copy() {
    await navigator.clipboard.writeText(value);
    setCopied(true);
  }

  return (
    <>
      <Input
        label={label}
        hint={hint}
        value={value}
        readOnly
        autoFocus
        onFocus={(event) => event.target.select()}
      />
      {/* Over plain HTTP there is no clipboard, and the selected text must do. */}
      {isSecureContext && (
        <div className="row">
          <Action look="primary" run={copy}>
            {isCopied ? "Copied" : "Copy"}
          </Action>
        </div>
      )}
    </>
  );
}
