import type { ReactNode } from "react";

export function Empty({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <p className="strong">{title}</p>
      <div className="quiet">{children}</div>
    </div>
  );
}
