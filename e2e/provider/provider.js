// Runs oidc-provider on loopback with one confidential client. Anyone may sign in by typing an email.
// Usage: node provider.js ISSUER CLIENT_ID CLIENT_SECRET REDIRECT_URI
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [issuer, clientId, clientSecret, redirectUri] = process.argv.slice(2);
const loginPath = "/login/";

// The library's own pages load a font from outside, so this one stands in for them.
const loginPage = `<!DOCTYPE html>
<html lang="en">
<title>Test provider</title>
<link rel="icon" href="data:,">
<h1>Test provider</h1>
<form method="post">
  <label for="email">Email</label> <input id="email" name="email" type="email" required>
  <button>Continue</button>
</form>
</html>`;

// Subjects are opaque, so that nothing can take one for an email.
const subjectOf = (email) => Buffer.from(email).toString("hex");

function findAccount(_ctx, sub) {
  const email = Buffer.from(sub, "hex").toString();
  const name = email[0].toUpperCase() + email.slice(1, email.indexOf("@"));
  return { accountId: sub, claims: () => ({ sub, name, email, email_verified: true }) };
}

// The client is the organisation's own, so nobody is asked for consent.
async function loadExistingGrant({ oidc }) {
  const grant = new oidc.provider.Grant({ clientId, accountId: oidc.session.accountId });
  grant.addOIDCScope(oidc.params.scope);
  grant.addOIDCClaims([...oidc.requestParamClaims]);
  await grant.save();
  return grant;
}

const provider = new Provider(issuer, {
  clients: [{ client_id: clientId, client_secret: clientSecret, redirect_uris: [redirectUri] }],
  pkce: { required: () => true },
  claims: { openid: ["sub"], profile: ["name"], email: ["email", "email_verified"] },
  features: { devInteractions: { enabled: false }, claimsParameter: { enabled: true } },
  interactions: { url: (_ctx, interaction) => loginPath + interaction.uid },
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  cookies: { keys: [randomUUID()] },
  ttl: { AccessToken: 3600, Grant: 3600, IdToken: 3600, Interaction: 3600, Session: 3600 },
  findAccount,
  loadExistingGrant,
  renderError(ctx, out) {
    ctx.type = "text";
    ctx.body = JSON.stringify(out);
  },
});
provider.on("server_error", (_ctx, error) => console.error(error));

async function login(request, response) {
  if (request.method !== "POST") {
    response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(loginPage);
    return;
  }
  const email = new URLSearchParams(await text(request)).get("email");
  await provider.interactionFinished(request, response, { login: { accountId: subjectOf(email) } });
}

const protocol = provider.callback();
createServer((request, response) => (request.url.startsWith(loginPath) ? login : protocol)(request, response))
  .listen(new URL(issuer).port, "127.0.0.1", () => console.log("listening"));
