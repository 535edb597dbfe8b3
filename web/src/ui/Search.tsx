import { useEffect, useState } from "react";

const PAUSE_MS = 200;

export function Search({ label, onSearch }: { label: string; onSearch: (words: string) => void }) {
  const [typed, setTyped] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => onSearch(typed.trim()), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, onSearch]);

  return (
    <input
      type="search"
      aria-label={label}
      placeholder={`${label}…`}
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
}
