import type { ChangeEvent } from "react";
import { useStored } from "./useStored";

/** A form's text fields, kept until `discard`. Spread `bind(name)` onto each. */
export function useDraft<Name extends string>(name: string, blank: Record<Name, string>) {
  const [stored, store] = useStored<Record<Name, string>>(`draft.${name}`);
  const draft = { ...blank, ...stored };
  return {
    draft,
    bind: (field: Name) => ({
      value: draft[field],
      onChange: (event: ChangeEvent<{ value: string }>) =>
        store({ ...draft, [field]: event.target.value }),
    }),
    discard: () => store(null),
  };
}
