// PostGraphile on our database, as our server's own role. It prints its port when it is ready.
import { createServer } from "node:http";
import { postgraphile } from "postgraphile";
import { makePgService } from "postgraphile/adaptors/pg";
import { grafserv } from "postgraphile/grafserv/node";
import { PostGraphileAmberPreset } from "postgraphile/presets/amber";
import { makeV4Preset } from "postgraphile/presets/v4";

console.warn = () => {}; // It warns of each vector column, which no query here reads.

const peer = postgraphile({
  extends: [PostGraphileAmberPreset, makeV4Preset({ dynamicJson: true, simpleCollections: "both" })],
  pgServices: [makePgService({ connectionString: process.env.DATABASE_URL, pubsub: false })],
  grafast: {
    // The credential is the tenant's ID, so the peer is spared a lookup.
    context: ({ node }) => ({
      pgSettings: { "sie.tenant_id": node.req.headers.authorization.replace("Bearer ", "") },
    }),
  },
});

await peer.getSchema();
const server = createServer();
await peer.createServ(grafserv).addTo(server);
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
