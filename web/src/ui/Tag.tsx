export function Tag({ tag }: { tag: { name: string; color: string | null } }) {
  return (
    <span className="badge">
      <span className="dot" style={{ background: tag.color ?? undefined }} />
      {tag.name}
    </span>
  );
}
