import { GraphiQL } from "graphiql";
import { mount } from "~/mount";
import { fetcher } from "./fetcher";
import "graphiql/style.css";
import "./playground.css";

const WELCOME = `# This runs as whoever is signed in.
# To use a token, put it under Headers:
# {"Authorization": "Bearer TOKEN"}

{
  me {
    name
    role
  }
  decisions(first: 5) {
    edges {
      node {
        id
        title
        status
      }
    }
  }
}
`;

mount(<GraphiQL fetcher={fetcher} defaultQuery={WELCOME} defaultEditorToolsVisibility="headers" />);
