import { type DragEvent, useRef, useState } from "react";
import { useTask } from "~/lib/useTask";
import { count } from "~/lib/words";
import { Problem } from "~/ui/Problem";
import { chosenFiles, droppedFiles } from "./upload";
import { enqueue, useUploads } from "./useUploads";

export function DropZone() {
  const [isOver, setOver] = useState(false);
  const { start, problem } = useTask();

  function hover(event: DragEvent) {
    event.preventDefault();
    setOver(true);
  }

  function drop(event: DragEvent) {
    event.preventDefault();
    setOver(false);
    start(() => droppedFiles(event.dataTransfer).then(enqueue));
  }

  return (
    <section
      className="drop-zone"
      aria-label="Add documents"
      data-over={isOver}
      onDragOver={hover}
      onDragLeave={() => setOver(false)}
      onDrop={drop}
    >
      <p className="strong">Drop files or a folder here</p>
      <p className="quiet small">PDF, Word, PowerPoint, Excel, CSV, HTML, Markdown, text or mail</p>
      <div className="row">
        <Picker name="Choose files" />
        <Picker name="Choose a folder" isFolder />
      </div>
      <Problem>{problem}</Problem>
      <UploadProgress />
    </section>
  );
}

function Picker({ name, isFolder }: { name: string; isFolder?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {name}
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...(isFolder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          enqueue(chosenFiles(target.files));
          target.value = "";
        }}
      />
    </>
  );
}

function UploadProgress() {
  const { total, added, unchanged, failures } = useUploads();
  const done = added + unchanged + failures.length;
  const summary = [
    `${count(added, "document")} added`,
    unchanged > 0 && `${unchanged} already here`,
    failures.length > 0 && `${failures.length} not added`,
  ].filter(Boolean);

  return (
    <>
      {done < total && <progress aria-label="Upload" value={done} max={total} />}
      <p role="status">
        {total > 0 &&
          (done < total ? `Reading ${done + 1} of ${total}…` : `${summary.join(", ")}.`)}
      </p>
      {failures.length > 0 && (
        <ul className="problem stack tight" aria-label="Files that were not added">
          {failures.map(({ path, message }) => (
            <li key={path}>
              <span className="strong">{path}</span>: {message}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
