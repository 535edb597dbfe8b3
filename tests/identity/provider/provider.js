// A certified OpenID provider on loopback. Prints its issuer, then serves until it is stopped.
// In place of a login form, POST a person's claims as JSON to the interaction page, or null to decline.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
const people = new Map();

// A native client's loopback redirect may use any port.
const client = { application_type: "native", redirect_uris: ["http://127.0.0.1/auth/oidc/callback"] };
const provider = new Provider(issuer, {
  clients: [
    { ...client, client_id: "confidential", client_secret: "fictional" },
    { ...client, client_id: "public", token_endpoint_auth_method: "none" },
  ],
  claims: { email: ["email", "email_verified"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...people.get(sub), sub }) }),
});

async function interact(request, response) {
  const claims = await json(request);
  if (!claims) return provider.interactionFinished(request, response, { error: "access_denied" });
  const { params } = await provider.interactionDetails(request, response);
  const accountId = randomUUID();
  people.set(accountId, claims);
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const serve = provider.callback();
server.on("request", (request, response) =>
  (request.url.startsWith("/interaction/") ? interact : serve)(request, response),
);
console.log(issuer);
