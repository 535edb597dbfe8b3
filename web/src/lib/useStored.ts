import { useSyncExternalStore } from "react";
import { useMe } from "~/session/me";

// Every component reads the same value, so a draft that one discards is gone from all.
const values = new Map<string, unknown>();
const listeners = new Set<() => void>();

/** State that outlives a reload, such as a draft. It is kept per user, and is null until set. */
export function useStored<Value>(name: string) {
  const key = `sie.${useMe().id}.${name}`;
  const value = useSyncExternalStore(subscribe, () => read(key) as Value | null);
  return [value, (next: Value | null) => write(key, next)] as const;
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function read(key: string) {
  try {
    if (!values.has(key)) values.set(key, JSON.parse(localStorage.getItem(key) ?? "null"));
  } catch {
    values.set(key, null);
  }
  return values.get(key);
}

function write(key: string, value: unknown) {
  values.set(key, value);
  for (const listener of listeners) listener();
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is full or switched off. The value still lasts as long as the page.
  }
}
