import { useQuery } from "@apollo/client/react";
import { useState } from "react";
import { mutate } from "~/api/client";
import { graphql } from "~/api/generated";
import type { TenantRole } from "~/api/generated/graphql";
import { DOMAINS } from "~/documents/EditDocument";
import { items, sentence } from "~/lib/words";
import { REVOKE_TOKEN, Tokens } from "~/settings/Tokens";
import { type Fields, Form } from "~/ui/Form";
import { Checkbox, Input, Select } from "~/ui/fields";
import { SignInLink } from "./SignInLink";
import type { User } from "./users";

const CREATE = graphql(`
  mutation CreateUser($input: UserInput!) { createUser(input: $input) { userId tokenId } }
`);

const UPDATE = graphql(`
  mutation UpdateUser(
    $userId: ID!, $name: String, $role: TenantRole, $domains: [String!], $active: Boolean
  ) {
    updateUser(userId: $userId, name: $name, role: $role, domains: $domains, active: $active) { id }
  }
`);

const ROLES: Record<TenantRole, string> = {
  EXECUTIVE: "Sees all decisions and questions.",
  PLANNER: "Sees the decisions that they take part in, within their own domains.",
  VIEWER: "Sees approved decisions, never questions, answers or documents.",
  AUDITOR: "Reads everything and changes nothing.",
  ADMIN: "An Executive who also manages people and settings.",
};

export function NewPerson() {
  const [userId, setUserId] = useState<string>();

  async function create(field: Fields) {
    const input = { name: field("name"), email: field("email"), ...readAccess(field) };
    const { createUser } = await mutate(CREATE, { input });
    setUserId(createUser.userId);
    // A new user comes with an API token, which a person who signs in by a link never sees.
    await mutate(REVOKE_TOKEN, { tokenId: createUser.tokenId });
  }

  if (userId) return <SignInLink userId={userId} />;
  return (
    <Form submit="Add person" onSubmit={create}>
      <Input label="Name" name="name" required autoFocus />
      <Input label="Email" name="email" type="email" required />
      <Access />
    </Form>
  );
}

export function EditPerson({ user, onDone }: { user: User; onDone: () => void }) {
  async function save(field: Fields) {
    const person = { userId: user.id, name: field("name"), active: field("active") !== "" };
    await mutate(UPDATE, { ...person, ...readAccess(field) });
    onDone();
  }

  return (
    <>
      <Form submit="Save person" onSubmit={save}>
        <Input label="Name" name="name" required defaultValue={user.name} />
        <Access user={user} />
        <Checkbox label="May sign in and use tokens" name="active" defaultChecked={user.active} />
      </Form>
      <Tokens userId={user.id} />
    </>
  );
}

function Access({ user }: { user?: User }) {
  const [role, setRole] = useState(user?.role ?? "EXECUTIVE");
  const domains = useQuery(DOMAINS).data?.domains ?? [];
  return (
    <>
      <Select
        label="Role"
        hint={ROLES[role]}
        name="role"
        choices={Object.fromEntries(Object.keys(ROLES).map((it) => [it, sentence(it)]))}
        value={role}
        onChange={(event) => setRole(event.target.value as TenantRole)}
      />
      {role === "PLANNER" && (
        <Input
          label="Domains"
          hint={`Separate them with commas. In use: ${domains.join(", ") || "none yet"}.`}
          name="domains"
          defaultValue={user?.domains.join(", ")}
        />
      )}
    </>
  );
}

function readAccess(field: Fields) {
  return { role: field("role") as TenantRole, domains: items(field("domains"), ",") };
}
