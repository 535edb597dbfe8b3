import { useQuery } from "@apollo/client/react";
import { useEffect } from "react";
import { Route, Switch } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { graphql } from "~/api/generated";
import { SIGN_IN_PATH, takeReturnPath } from "~/session/auth";
import { MeContext } from "~/session/me";
import { SignIn } from "~/session/SignIn";
import { Loaded } from "~/ui/Loaded";
import { ConnectionNotice } from "./ConnectionNotice";
import { Screens } from "./Screens";
import { Sidebar } from "./Sidebar";

const SESSION = graphql(`
  query Session {
    me { id name email role }
    tenant { id name }
    unreadNotificationCount
  }
`);

export function App() {
  return (
    <Switch>
      <Route path={SIGN_IN_PATH} component={SignIn} />
      <Route component={Workspace} />
    </Switch>
  );
}

function Workspace() {
  const session = useQuery(SESSION);
  const isSignedIn = Boolean(session.data);
  useEffect(() => {
    const path = isSignedIn && takeReturnPath();
    if (path) navigate(path, { replace: true });
  }, [isSignedIn]);

  return (
    <Loaded query={session}>
      {({ me, tenant, unreadNotificationCount }) => (
        <MeContext value={me}>
          <div className="shell">
            <a className="skip button" href="#main">
              Skip to content
            </a>
            <Sidebar tenantName={tenant.name} unread={unreadNotificationCount} />
            <main id="main" tabIndex={-1}>
              <ConnectionNotice />
              <Screens />
            </main>
          </div>
        </MeContext>
      )}
    </Loaded>
  );
}
