import type { JudgmentFragment } from "~/api/generated/graphql";
import { day, moment } from "~/lib/dates";
import { count } from "~/lib/words";
import { Said } from "~/ui/Said";

export function Answer({ judgment }: { judgment: JudgmentFragment }) {
  const { userResponse, needsMoreData, dataOwner, dataDue } = judgment;
  const earlier = judgment.revisions.slice(0, -1);
  const notes = (
    <>
      {judgment.afterSeeingOthers && <span className="badge">After seeing others</span>}
      {judgment.afterReveal && <span className="badge">After seeing scenarios</span>}
    </>
  );

  return (
    <Said user={judgment.user} at={judgment.answeredAt} notes={notes}>
      {needsMoreData && (
        <p>
          <span className="badge warm">
            Needs more data
            {dataOwner && ` from ${dataOwner.name}`}
            {dataDue && ` by ${day(dataDue)}`}
          </span>
        </p>
      )}
      {userResponse && (
        <p className="prose" dir="auto">
          {userResponse}
        </p>
      )}
      {earlier.length > 0 && (
        <details className="small">
          <summary>{count(earlier.length, "earlier version")}</summary>
          {earlier.map((it) => (
            <p key={it.answeredAt} className="prose quiet">
              {moment(it.answeredAt)}: {it.userResponse || "Needed more data"}
            </p>
          ))}
        </details>
      )}
    </Said>
  );
}
