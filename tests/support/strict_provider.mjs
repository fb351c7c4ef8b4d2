// Serves oidc-provider on loopback, with PKCE required. strict_provider.py starts it and explains how to drive it.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";

import Provider from "../../scripts/oidc-provider/node_modules/oidc-provider/lib/index.js";

const LOGIN_PAGE = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
<form method="post"><input name="sub"><button>Authorize</button></form>`;

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
let arranged = {};
let provider = withNewKey("first");

// Clients and grants outlast a provider, because the library's store belongs to the process.
function withNewKey(kid) {
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  const made = new Provider(issuer, {
    pkce: { required: () => true },
    jwks: { keys: [{ ...key, kid }] },
    cookies: { keys: ["only for tests"] },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true, secretFactory: () => arranged.secret },
    },
    claims: { email: ["email", "email_verified"], profile: ["preferred_username"], groups: ["groups"] },
    // The standard puts a scope's claims in userinfo alone. A test may put some in the ID token too.
    conformIdTokenClaims: false,
    findAccount: (_, sub) => ({ accountId: sub, claims: (use) => ({ ...arranged[use], sub }) }),
  });
  made.use(adjustReply);
  return made;
}

async function adjustReply(context, next) {
  await next();
  const { route, client } = context.oidc ?? {};
  // The library takes a secret in either place. Other providers hold a client to the method that it registered.
  const method = context.get("authorization") ? "client_secret_basic" : "client_secret_post";
  if (route === "token" && client && client.clientAuthMethod !== method) {
    context.status = 401;
    context.body = { error: "invalid_client", error_description: `the client did not register ${method}` };
  }
  if (route === "discovery") Object.assign(context.body, arranged.metadata);
}

async function interact(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end(LOGIN_PAGE);
  const { sub, ...refusal } = Object.fromEntries(new URLSearchParams(await text(request)));
  if (!sub) return provider.interactionFinished(request, response, refusal);
  const grant = new provider.Grant({ accountId: sub, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId: sub }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

server.on("request", async (request, response) => {
  const canned = arranged.replies?.[request.url];
  if (request.url === "/arrange") {
    arranged = await json(request);
    response.end();
  } else if (request.url === "/key") {
    provider = withNewKey((await json(request)).kid);
    response.end();
  } else if (canned) {
    response.writeHead(canned[0], { "Content-Type": "application/json" }).end(canned[1]);
  } else if (request.url.startsWith("/interaction/")) {
    await interact(request, response).catch((error) => response.writeHead(400).end(String(error)));
  } else {
    provider.callback()(request, response);
  }
});

// The library prints notices on stdout, so the address goes out with a label.
console.log(`issuer ${issuer}`);
process.stdin.on("end", () => process.exit()).resume(); // it ends with the tests, however they end
