import type { JudgmentFragment } from "~/api/generated/graphql";
import { useStored } from "~/lib/useStored";

type Fields = {
  userResponse: string;
  needsMoreData: boolean;
  dataOwnerId: string;
  dataDue: string;
  idempotencyKey: string;
};

export type AnswerDraft = ReturnType<typeof useAnswerDraft>;

export function useAnswerDraft(questionId: string, saved: JudgmentFragment | undefined) {
  const [stored, store] = useStored<Fields>(`draft.answer.${questionId}`);
  const fields = stored ?? {
    userResponse: saved?.userResponse ?? "",
    needsMoreData: saved?.needsMoreData ?? false,
    dataOwnerId: saved?.dataOwner?.id ?? "",
    dataDue: saved?.dataDue ?? "",
    idempotencyKey: "",
  };
  return {
    fields,
    isBegun: stored !== null,
    // The key is kept with the words and changes with them. So sending again after a lost reply,
    // even after a reload, stores one answer, and an edited answer is never taken for a retry.
    change: (changes: Partial<Fields>) =>
      store({ ...fields, ...changes, idempotencyKey: randomKey() }),
    discard: () => store(null),
  };
}

// crypto.randomUUID is missing over plain HTTP.
function randomKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
