// Signs in with openid-client as it comes. It prints each address for the player to open,
// and reads the one that they are sent back to from a listener of its own.
import { once } from "node:events";
import { createServer } from "node:http";
import * as client from "openid-client";

const server = new URL(process.argv[2]);
const config = await client.discovery(server, "interop", undefined, client.None(), {
  algorithm: "oauth2",
  execute: [client.allowInsecureRequests], // the server is on loopback
});

async function nameWith({ access_token }) {
  const response = await client.fetchProtectedResource(
    config,
    access_token,
    new URL("/graphql?query={me{name}}", server),
    "GET",
  );
  return (await response.json()).data.me?.name ?? null;
}

const listener = createServer().listen(0, "127.0.0.1");
await once(listener, "listening");
const redirect_uri = `http://127.0.0.1:${listener.address().port}/back`;
const pkceCodeVerifier = client.randomPKCECodeVerifier();
const expectedState = client.randomState();
const parameters = {
  redirect_uri,
  scope: "play",
  state: expectedState,
  code_challenge: await client.calculatePKCECodeChallenge(pkceCodeVerifier),
  code_challenge_method: "S256",
};
console.log(client.buildAuthorizationUrl(config, parameters).href);
const [request, response] = await once(listener, "request");
response.end("Signed in.");
const back = new URL(request.url, redirect_uri);
const byCode = await client.authorizationCodeGrant(config, back, { pkceCodeVerifier, expectedState });

const device = await client.initiateDeviceAuthorization(config, { scope: "read" });
console.log(device.verification_uri, device.user_code);
const byDevice = await client.pollDeviceAuthorizationGrant(config, device);

const before = [await nameWith(byCode), await nameWith(byDevice)];
await client.tokenRevocation(config, byCode.access_token);
const after = [await nameWith(byCode), await nameWith(byDevice)];
console.log(JSON.stringify({ scopes: [byCode.scope, byDevice.scope], before, after }));
process.exit(0);
