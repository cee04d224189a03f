// Checks a server's signatures with jose, and its signatures and proofs with the page's verifier.
import assert from "node:assert/strict";
import { createRemoteJWKSet, jwtVerify } from "jose";

const [url] = process.argv.slice(2);
const get = (path, options) => fetch(url + path, options);
const source = Buffer.from(await (await get("/web/proofs.js")).text()).toString("base64");
const page = await import(`data:text/javascript;base64,${source}`);

async function ask(query) {
  const headers = { "content-type": "application/json" };
  const answer = await get("/graphql", { method: "POST", headers, body: JSON.stringify({ query }) });
  return Object.values((await answer.json()).data)[0];
}

const remoteKeys = createRemoteJWKSet(new URL("/.well-known/jwks.json", url));
const keys = await (await get("/.well-known/jwks.json")).json();
const { signed } = await ask("{ checkpoint { signed } }");

async function statement(text, kind) {
  const { payload } = await jwtVerify(text, remoteKeys, { typ: `ciub-${kind}+jwt` });
  assert.deepEqual(await page.verifyStatement(text, keys), payload);
  const forged = text.replace(/\..*\./, `.${Buffer.from(JSON.stringify({ ...payload, iat: 1 })).toString("base64url")}.`);
  await assert.rejects(jwtVerify(forged, remoteKeys));
  assert.equal(await page.verifyStatement(forged, keys), null);
  return payload;
}

const tree = await statement(signed, "checkpoint");
const { nodes } = await ask("{ results { nodes { match { receipt } } } }");
for (const { match } of nodes) {
  const receipt = await statement(match.receipt, "receipt");
  const proof = await ask(
    `{ inclusionProof(matchId: "${receipt.matchId}", size: ${tree.size}) { index path } }`,
  );
  assert(await page.provesInclusion(proof, receipt, tree));
  assert(!(await page.provesInclusion({ ...proof, index: proof.index + 1 }, receipt, tree)));
  assert(!(await page.provesInclusion(proof, { ...receipt, head: tree.root }, tree)));
}

const trees = await Promise.all(process.argv.slice(3).map((each) => statement(each, "checkpoint")));
const other = "0".repeat(64);
for (const newer of trees)
  for (const older of trees.filter(({ size }) => size <= newer.size)) {
    const path = await ask(`{ consistencyProof(from: ${older.size}, to: ${newer.size}) }`);
    assert(await page.provesConsistency(path, older, newer));
    assert(!(await page.provesConsistency(path, { ...older, root: other }, newer)));
    assert(!(await page.provesConsistency([...path, other], older, newer)));
    assert(!older.size || !(await page.provesConsistency(path, older, { ...newer, root: other })));
  }
console.log(nodes.length, trees.length);
