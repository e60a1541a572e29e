// Runs oidc-provider on loopback for the tests, until its input ends.
// Usage: node provider.mjs PORT REDIRECT_URL, in a folder where this one's package.json is installed.
// Its sign-in page takes a user's claims as JSON, and believes them.
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const installed = createRequire(`${process.cwd()}/`).resolve("oidc-provider");
const { default: Provider } = await import(pathToFileURL(installed));
const [port, redirect] = process.argv.slice(2);
const users = new Map();

const provider = new Provider(`http://localhost:${port}`, {
  clients: [{ client_id: "court", client_secret: "dummy-secret", redirect_uris: [redirect] }],
  claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
  features: { devInteractions: { enabled: false } },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => users.get(sub) }),
});

async function interact(request, response) {
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    response.end('<!doctype html><link rel="icon" href="data:,"><main><form method="post"><input name="claims"><button>Log in</button></form></main>');
    return;
  }
  const claims = JSON.parse(new URLSearchParams(await text(request)).get("claims"));
  users.set(claims.sub, claims);
  const grant = new provider.Grant({ accountId: claims.sub, clientId: "court" });
  grant.addOIDCScope("openid email profile groups");
  await provider.interactionFinished(request, response, { login: { accountId: claims.sub }, consent: { grantId: await grant.save() } });
}

const protocol = provider.callback();
createServer((request, response) => {
  // Forgetting its own sessions lets one browser be one user after another.
  request.headers.cookie = request.headers.cookie?.replace(/_session[^;]*;?/g, "") ?? "";
  (request.url.startsWith("/interaction/") ? interact : protocol)(request, response);
}).listen(Number(port), "127.0.0.1", () => console.error("listening"));
process.stdin.on("end", () => process.exit()).resume();
