import { useEffect, useState } from "react";
import { mutate } from "~/api/client";
import { messageOf } from "~/api/errors";
import { graphql } from "~/api/generated";
import { moment } from "~/lib/dates";
import { Problem } from "~/ui/Problem";
import { Secret } from "~/ui/Secret";

const CREATE = graphql(`
  mutation CreateSignInLink($userId: ID!) { createSignInLink(userId: $userId) { url expiresAt } }
`);

/** Issues a new link when it appears. */
export function SignInLink({ userId }: { userId: string }) {
  const [link, setLink] = useState<{ url: string; expiresAt: string }>();
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    mutate(CREATE, { userId }).then(
      ({ createSignInLink }) => setLink(createSignInLink),
      (error) => setProblem(messageOf(error)),
    );
  }, [userId]);

  if (!link) return <Problem>{problem}</Problem>;
  return (
    <Secret
      label="Their sign-in link"
      hint={`Send it to them privately. It works once, until ${moment(link.expiresAt)}.`}
      value={link.url}
    />
  );
}
