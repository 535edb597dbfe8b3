import { useTask } from "~/lib/useTask";
import { Checkbox } from "./fields";
import { Problem } from "./Problem";

type Props = { label: string; isOn: boolean; save: (isOn: boolean) => Promise<unknown> };

/** A checkbox that saves itself, and springs back if that fails. */
export function Toggle({ label, isOn, save }: Props) {
  const { start, pending, problem } = useTask<boolean>();
  return (
    <>
      <Checkbox
        label={label}
        checked={pending ?? isOn}
        onChange={({ target: { checked } }) => start(() => save(checked), checked)}
      />
      <Problem>{problem}</Problem>
    </>
  );
}
