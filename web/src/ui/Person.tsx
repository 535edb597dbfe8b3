import type { ReactNode } from "react";

type User = { id: string; name: string };

export const HUES = 8;

export function Avatar({ user }: { user: User }) {
  const initials = user.name.match(/(?<=^|\s)[\p{L}\p{N}]/gu)?.slice(0, 2) ?? [];
  const hue = Number.parseInt(user.id.slice(-4), 16) % HUES;
  return (
    <span className="avatar" data-hue={hue} data-initials={initials.join("")} aria-hidden="true" />
  );
}

export function Person({ user, detail }: { user: User; detail?: ReactNode }) {
  return (
    <span className="person">
      <Avatar user={user} />
      <span>
        <span className="strong">{user.name}</span>
        {detail && <span className="quiet small detail">{detail}</span>}
      </span>
    </span>
  );
}
