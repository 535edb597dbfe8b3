import { ApolloProvider } from "@apollo/client/react";
import { client } from "~/api/client";
import { mount } from "~/mount";
import { App } from "~/shell/App";
import "~/styles/index.css";

mount(
  <ApolloProvider client={client}>
    <App />
  </ApolloProvider>,
);
