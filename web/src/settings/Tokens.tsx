import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import { day } from "~/lib/dates";
import { Action } from "~/ui/Action";
import { Dialog } from "~/ui/Dialog";
import { type Fields, Form } from "~/ui/Form";
import { Input } from "~/ui/fields";
import { Loaded } from "~/ui/Loaded";
import { Secret } from "~/ui/Secret";
import { Section } from "~/ui/Section";

const TOKENS = graphql(`
  query Tokens($userId: ID!) { tokens(userId: $userId) { id name createdAt revokedAt } }
`);

const CREATE = graphql(`
  mutation CreateToken($userId: ID!, $name: String!) {
    createToken(userId: $userId, name: $name) { token }
  }
`);

export const REVOKE_TOKEN = graphql(`
  mutation RevokeToken($tokenId: ID!) { revokeToken(tokenId: $tokenId) { id } }
`);

export function Tokens({ userId }: { userId: string }) {
  return (
    <Section
      title="API tokens"
      lead="A program that holds one acts with this person’s role."
      actions={
        <Dialog button="New token" title="New token">
          {() => <NewToken userId={userId} />}
        </Dialog>
      }
    >
      <Loaded query={useQuery(TOKENS, { variables: { userId } })}>
        {({ tokens }) => (
          <ul className="rows">
            {tokens.map(({ id, name, createdAt, revokedAt }) => (
              <li key={id}>
                <span>{name}</span>
                <span className="quiet small">{day(createdAt)}</span>
                {revokedAt ? (
                  <span className="badge">Revoked</span>
                ) : (
                  <Dialog button="Revoke" label={`Revoke ${name}`} look="plain" title={name}>
                    {() => <Revocation tokenId={id} />}
                  </Dialog>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function Revocation({ tokenId }: { tokenId: string }) {
  return (
    <>
      <p>Any program that uses this token will stop working at once.</p>
      <div className="row">
        <Action look="danger" run={() => mutate(REVOKE_TOKEN, { tokenId })}>
          Revoke token
        </Action>
      </div>
    </>
  );
}

function NewToken({ userId }: { userId: string }) {
  const [token, setToken] = useState<string>();

  async function create(field: Fields) {
    setToken((await mutate(CREATE, { userId, name: field("name") })).createToken.token);
  }

  if (token) return <Secret label="Token" hint="Copy it now. It is shown once." value={token} />;
  return (
    <Form submit="Create token" onSubmit={create}>
      <Input label="What is it for?" name="name" required autoFocus />
    </Form>
  );
}
