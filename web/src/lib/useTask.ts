import { useState } from "react";
import { messageOf } from "~/api/errors";

/**
 * Runs one thing at a time, and puts its failure into words. While it runs, `pending` is the value
 * that it was started with, for a control to show meanwhile.
 */
export function useTask<Value = never>() {
  const [running, setRunning] = useState<{ value?: Value } | null>(null);
  const [problem, setProblem] = useState<string | null>(null);

  async function start(task: () => unknown, value?: Value) {
    if (running) return;
    setRunning({ value });
    setProblem(null);
    try {
      await task();
    } catch (error) {
      setProblem(messageOf(error));
    } finally {
      setRunning(null);
    }
  }

  return { start, isBusy: running !== null, pending: running?.value, problem };
}
