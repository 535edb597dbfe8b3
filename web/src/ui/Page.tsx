import { type ReactNode, useEffect, useRef } from "react";
import { useLocation } from "wouter";

type Props = {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  width?: "narrow" | "wide";
  children: ReactNode;
};

export function Page({ title, lead, actions, width, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  const [path] = useLocation();

  useEffect(() => {
    document.title = `${title} · Socratic Inquiry Engine`;
  }, [title]);

  // As a page load would, start the eye, the keyboard and the screen reader at the top.
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new path is the occasion for it.
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [path]);

  return (
    <div className="page" data-width={width}>
      <header className="spread">
        <div className="stack tight">
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {lead && <div className="quiet">{lead}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}
