import { Link, Redirect, Route, Switch } from "wouter";
import { DecisionPage } from "~/decision/DecisionPage";
import { DecisionList } from "~/decisions/DecisionList";
import { NewDecision } from "~/decisions/NewDecision";
import { Documents } from "~/documents/Documents";
import { Hindsight } from "~/hindsight/Hindsight";
import { Inbox } from "~/inbox/Inbox";
import { ConceptMap } from "~/map/ConceptMap";
import { People } from "~/people/People";
import { Settings } from "~/settings/Settings";
import { Empty } from "~/ui/Empty";
import { Page } from "~/ui/Page";

export function Screens() {
  return (
    <Switch>
      <Route path="/" component={DecisionList} />
      <Route path="/decisions">
        <Redirect to="/" replace />
      </Route>
      <Route path="/decisions/new" component={NewDecision} />
      <Route path="/decisions/:id/:tab?">
        {({ id, tab }) => <DecisionPage key={id} decisionId={id} tab={tab} />}
      </Route>
      <Route path="/inbox" component={Inbox} />
      <Route path="/documents" component={Documents} />
      <Route path="/hindsight" component={Hindsight} />
      <Route path="/map" component={ConceptMap} />
      <Route path="/people" component={People} />
      <Route path="/settings" component={Settings} />
      <Route>
        <Page title="Page not found">
          <Empty title="There is nothing at this address">
            Check the link, or go to <Link href="/">your decisions</Link>.
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}
