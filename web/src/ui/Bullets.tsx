export function Bullets({ lines }: { lines: readonly string[] }) {
  return (
    <ul className="bullets">
      {[...new Set(lines)].map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
