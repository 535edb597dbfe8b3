import { useSyncExternalStore } from "react";
import { refresh } from "~/api/client";
import { messageOf } from "~/api/errors";
import { type Picked, upload } from "./upload";

const AT_ONCE = 2;

type Progress = {
  total: number;
  added: number;
  unchanged: number;
  failures: { path: string; message: string }[];
};

const NONE: Progress = { total: 0, added: 0, unchanged: 0, failures: [] };

// Kept outside React, so that a long upload goes on while the person looks at another screen.
const waiting: Picked[] = [];
const listeners = new Set<() => void>();
let progress = NONE;
let workers = 0;

addEventListener("beforeunload", (event) => workers > 0 && event.preventDefault());

export function useUploads() {
  return useSyncExternalStore(subscribe, () => progress);
}

export function enqueue(files: Picked[]) {
  const sofar = workers > 0 ? progress : NONE;
  report({ ...sofar, total: sofar.total + files.length });
  for (const file of files) waiting.push(file);
  while (workers < AT_ONCE && waiting.length > 0) work();
}

async function work() {
  workers += 1;
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    try {
      const tally = (await upload(next)) === "unchanged" ? "unchanged" : "added";
      report({ [tally]: progress[tally] + 1 });
    } catch (error) {
      report({ failures: [...progress.failures, { path: next.path, message: messageOf(error) }] });
    }
  }
  workers -= 1;
  if (workers === 0) refresh();
}

function report(changes: Partial<Progress>) {
  progress = { ...progress, ...changes };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
