import { type ReactNode, useEffect, useRef } from "react";

type Props = {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  width?: "narrow" | "wide";
  children: ReactNode;
};

export function Page({ title, lead, actions, width, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);

  // What a page load would do: name the tab, and start the keyboard and screen reader at the top.
  useEffect(() => {
    document.title = `${title} · Socratic Inquiry Engine`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [title]);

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
