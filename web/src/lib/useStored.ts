import { useState } from "react";
import { useMe } from "~/session/me";

/**
 * State that outlives a reload, such as a draft. It is kept per user, on this device, and is null
 * until set. The component must be keyed by whatever `name` depends on.
 */
export function useStored<Value>(name: string) {
  const key = `sie.${useMe().id}.${name}`;
  const [value, setValue] = useState(() => read<Value>(key));

  function store(next: Value | null) {
    setValue(next);
    try {
      if (next === null) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Storage is full or switched off. The value still lasts as long as the page.
    }
  }

  return [value, store] as const;
}

function read<Value>(key: string): Value | null {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}
