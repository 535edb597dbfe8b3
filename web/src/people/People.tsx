import { useQuery } from "@apollo/client/react";
import { sentence } from "~/lib/words";
import { useMe } from "~/session/me";
import { Dialog } from "~/ui/Dialog";
import { Loaded } from "~/ui/Loaded";
import { Page } from "~/ui/Page";
import { Person } from "~/ui/Person";
import { EditPerson, NewPerson } from "./PersonForms";
import { SignInLink } from "./SignInLink";
import { USERS, type User } from "./users";

export function People() {
  const { isAdmin } = useMe();
  return (
    <Page
      title="People"
      lead={isAdmin ? "Add a colleague, then send them a sign-in link." : "Admins add people."}
      actions={
        isAdmin && (
          <Dialog button="Add a person" look="primary" title="Add a person">
            {() => <NewPerson />}
          </Dialog>
        )
      }
    >
      <Loaded query={useQuery(USERS)}>
        {({ users }) => (
          <ul className="rows">
            {users.map((user) => (
              <li key={user.id}>
                <Person user={user} detail={user.email} />
                {user.domains.map((domain) => (
                  <span key={domain} className="badge accent">
                    {domain}
                  </span>
                ))}
                <span className="badge">{user.active ? sentence(user.role) : "Has left"}</span>
                {isAdmin && <Management user={user} />}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Page>
  );
}

function Management({ user }: { user: User }) {
  const linkTitle = `Sign-in link for ${user.name}`;
  return (
    <>
      {user.active && (
        <Dialog button="Sign-in link" label={linkTitle} look="plain" title={linkTitle}>
          {() => <SignInLink userId={user.id} />}
        </Dialog>
      )}
      <Dialog button="Edit" label={`Edit ${user.name}`} look="plain" title={user.name}>
        {(close) => <EditPerson user={user} onDone={close} />}
      </Dialog>
    </>
  );
}
