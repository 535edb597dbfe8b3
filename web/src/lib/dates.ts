const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** A bare date is read as local. As UTC, it would be the day before in the Americas. */
export function day(iso: string) {
  return DAY.format(new Date(iso.includes("T") ? iso : `${iso}T00:00`));
}

export function moment(iso: string) {
  return MOMENT.format(new Date(iso));
}
