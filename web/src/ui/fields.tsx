import { type ComponentProps, type ReactNode, useId } from "react";

type Labels = { label: string; hint?: string };
type Wiring = { id: string; "aria-describedby": string | undefined };

function Field({ label, hint, children }: Labels & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="quiet small">
          {hint}
        </p>
      )}
    </div>
  );
}

type InputProps = Labels & ComponentProps<"input"> & { suggestions?: readonly string[] };

export function Input({ label, hint, suggestions, ...rest }: InputProps) {
  const listId = useId();
  return (
    <Field label={label} hint={hint}>
      {(wiring) => (
        <>
          <input autoComplete="off" list={suggestions && listId} {...wiring} {...rest} />
          {suggestions && (
            <datalist id={listId}>
              {suggestions.map((value) => (
                <option key={value} value={value} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

export function TextArea({ label, hint, ...rest }: Labels & ComponentProps<"textarea">) {
  return (
    <Field label={label} hint={hint}>
      {(wiring) => <textarea dir="auto" {...wiring} {...rest} />}
    </Field>
  );
}

type SelectProps = Labels & ComponentProps<"select"> & { choices: Record<string, string> };

export function Select({ label, hint, choices, ...rest }: SelectProps) {
  return (
    <Field label={label} hint={hint}>
      {(wiring) => (
        <select {...wiring} {...rest}>
          {Object.entries(choices).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({ label, ...rest }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="check">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}
