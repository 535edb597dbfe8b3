import { type ReactNode, useId } from "react";

type Props = { title: string; lead?: string; actions?: ReactNode; children: ReactNode };

export function Section({ title, lead, actions, children }: Props) {
  const id = useId();
  return (
    <section className="stack" aria-labelledby={id}>
      <div className="spread">
        <div>
          <h2 id={id}>{title}</h2>
          {lead && <p className="quiet small">{lead}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}
