import { useSubscription } from "@apollo/client/react";
import { Link, useLocation } from "wouter";
import { refreshSoon } from "~/api/client";
import { graphql } from "~/api/generated";
import icon from "~/icon.svg";
import { sentence } from "~/lib/words";
import { signOut } from "~/session/auth";
import { useMe } from "~/session/me";
import { Action } from "~/ui/Action";
import { Person } from "~/ui/Person";

const NOTIFICATION_ADDED = graphql(`
  subscription NotificationAdded { notificationAdded { id } }
`);

const PLACES = [
  { path: "/", name: "Decisions", isForViewers: true },
  { path: "/inbox", name: "Inbox", isForViewers: true },
  { path: "/documents", name: "Documents", isForViewers: false },
  { path: "/hindsight", name: "Hindsight", isForViewers: false },
  { path: "/map", name: "Concept map", isForViewers: false },
  { path: "/people", name: "People", isForViewers: true },
  { path: "/settings", name: "Settings", isForViewers: true },
];

export function Sidebar({ tenantName, unread }: { tenantName: string; unread: number }) {
  const me = useMe();
  const [location] = useLocation();
  const here = location.startsWith("/decisions") ? "/" : location;
  useSubscription(NOTIFICATION_ADDED, { onData: refreshSoon, ignoreResults: true });

  return (
    <header className="sidebar">
      <p className="tenant">
        <img src={icon} alt="" width={22} height={22} />
        {tenantName}
      </p>
      <nav aria-label="Main">
        {PLACES.filter((place) => place.isForViewers || !me.isViewer).map(({ path, name }) => (
          <Link key={path} href={path} aria-current={path === here ? "page" : undefined}>
            {name}
            {path === "/inbox" && unread > 0 && (
              <span className="badge accent">
                {unread}
                <span className="unseen"> unread</span>
              </span>
            )}
          </Link>
        ))}
      </nav>
      <div className="account">
        <Person user={me} detail={sentence(me.role)} />
        <Action look="plain" run={signOut}>
          Sign out
        </Action>
      </div>
    </header>
  );
}
