import type { ReactNode } from "react";
import { moment } from "~/lib/dates";
import { Avatar } from "./Person";

type Props = {
  user: { id: string; name: string };
  at: string;
  notes?: ReactNode;
  children: ReactNode;
};

/** Somebody's words, always under their name and the time. */
export function Said({ user, at, notes, children }: Props) {
  return (
    <div className="said">
      <Avatar user={user} />
      <div className="stack tight">
        <p className="byline">
          <span className="strong">{user.name}</span>
          <time className="quiet small" dateTime={at}>
            {moment(at)}
          </time>
          {notes}
        </p>
        {children}
      </div>
    </div>
  );
}
