/** "board_memo" and "BOARD_MEMO" as "Board memo". */
export function sentence(key: string) {
  const words = key.replaceAll("_", " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function count(number: number, noun: string) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function names(people: readonly { name: string }[]) {
  return new Intl.ListFormat("en-GB").format(people.map((person) => person.name));
}

export function items(text: string, separator: "\n" | "," = "\n") {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}

/** The server words a quotation as `Source (date): “words”`. Anything else has no source. */
export function attributed(statement: string) {
  const [, source, words = statement] = /^(.+?): (“.+)$/s.exec(statement) ?? [];
  return { source, words };
}
