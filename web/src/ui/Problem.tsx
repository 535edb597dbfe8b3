import type { ReactNode } from "react";

export function Problem({ children }: { children: ReactNode }) {
  if (!children) return null;
  return (
    <p className="problem" role="alert">
      {children}
    </p>
  );
}
