import { GRAPHQL_URL } from "~/api/endpoint";
import { useMe } from "~/session/me";
import { Page } from "~/ui/Page";
import { Organisation } from "./Organisation";
import { Tags } from "./Tags";
import { Tokens } from "./Tokens";

export function Settings() {
  const me = useMe();
  return (
    <Page title="Settings" lead={`Signed in as ${me.email}`} width="narrow">
      <div className="document">
        {me.isAdmin && <Organisation />}
        {me.canWrite && <Tags />}
        <Tokens userId={me.id} />
        <p className="quiet">
          Whatever you can do here, a program can too. Try it in the{" "}
          <a href={GRAPHQL_URL}>GraphQL playground</a>.
        </p>
      </div>
    </Page>
  );
}
