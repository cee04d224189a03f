/**
 * Checks a server's signed statements and its proofs, as docs/proofs.md specifies them. Like
 * verifier.js it needs only Web Crypto, which must know Ed25519.
 *
 * @typedef {{keys: (JsonWebKey & {kid: string})[]}} KeySet
 * @typedef {{logId: string, iat: number}} Issued
 * @typedef {Issued & {kind: "receipt", matchId: string, version: number, head: string}} Receipt
 * @typedef {Issued & {kind: "checkpoint", size: number, root: string}} Checkpoint
 * @typedef {{size: number, root: string}} Tree
 */

/**
 * What a compact JWS states, or null if none of the keys has signed it as a statement.
 * @param {string} signed
 * @param {KeySet} keySet The server's /.well-known/jwks.json.
 * @returns {Promise<Receipt | Checkpoint | null>}
 */
export async function verifyStatement(signed, { keys }) {
  const parts = signed.trim().split(".");
  const [header, statement] = parts.slice(0, 2).map(parsed);
  const key = keys.find(({ kid }) => kid === header?.kid);
  if (!key || parts.length !== 3 || header.alg !== "EdDSA") return null;
  if (header.typ !== `ciub-${statement?.kind}+jwt`) return null;
  const { kty, crv, x } = key;
  const imported = await crypto.subtle.importKey("jwk", { kty, crv, x }, "Ed25519", false, [
    "verify",
  ]);
  const message = utf8(`${parts[0]}.${parts[1]}`);
  const isTrue = await crypto.subtle.verify("Ed25519", imported, fromBase64(parts[2]), message);
  return isTrue ? statement : null;
}

/**
 * Whether a tree holds a result (RFC 9162, section 2.1.3.2).
 * @param {{index: number, path: string[]}} proof
 * @param {{matchId: string, head: string}} result
 * @param {Tree} tree
 */
export async function provesInclusion({ index, path }, { matchId, head }, { size, root }) {
  if (!(index >= 0 && index < size)) return false;
  const leaf = await sha256(0, utf8(`${matchId} ${head}`));
  return (await climb(leaf, index, size - 1, path))?.whole === root;
}

/**
 * Whether a tree begins with an older one (RFC 9162, section 2.1.4.2).
 * @type {(path: string[], older: Tree, tree: Tree) => Promise<boolean>}
 */
export async function provesConsistency(path, older, tree) {
  if (older.size === 0 && older.root !== (await sha256())) return false;
  if (older.size === 0 && tree.size > 0) return path.length === 0;
  if (older.size >= tree.size)
    return path.length === 0 && older.size === tree.size && older.root === tree.root;
  let [place, last] = [older.size - 1, tree.size - 1];
  while (place % 2) [place, last] = [half(place), half(last)];
  const [start, ...rest] = place === 0 ? [older.root, ...path] : path;
  const roots = start && (await climb(start, place, last, rest));
  return Boolean(roots && roots.left === older.root && roots.whole === tree.root);
}

/**
 * From a node at some `place` of its level, up to the root of the `whole` tree, and of the one that
 * ends with that node. Null if the path is too long or too short.
 * @type {(node: string, place: number, last: number, path: string[]) => Promise<{left: string, whole: string} | null>}
 */
async function climb(node, place, last, path) {
  let [left, whole] = [node, node];
  for (const other of path) {
    if (last === 0) return null;
    if (place % 2 || place === last) {
      [left, whole] = [await join(other, left), await join(other, whole)];
      while (place && place % 2 === 0) [place, last] = [half(place), half(last)];
    } else {
      whole = await join(whole, other);
    }
    [place, last] = [half(place), half(last)];
  }
  return last === 0 ? { left, whole } : null;
}

/** @param {number} number */
const half = (number) => Math.floor(number / 2);

/** @type {(left: string, right: string) => Promise<string>} */
const join = (left, right) =>
  sha256(
    1,
    ...[left, right].map((hash) => (hash.match(/../g) ?? []).map((pair) => parseInt(pair, 16))),
  );

/** @type {(...parts: (number | Iterable<number>)[]) => Promise<string>} */
async function sha256(...parts) {
  const bytes = Uint8Array.from(
    parts.flatMap((part) => (typeof part === "number" ? part : [...part])),
  );
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} part */
function parsed(part) {
  try {
    return JSON.parse(new TextDecoder().decode(fromBase64(part)));
  } catch {
    return null;
  }
}

/** @param {string} text In the alphabet for URLs. What is malformed gives no bytes. */
function fromBase64(text) {
  const isWellFormed = /^[\w-]*$/.test(text) && text.length % 4 !== 1;
  const bytes = isWellFormed ? atob(text.replaceAll("-", "+").replaceAll("_", "/")) : "";
  return Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
}

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);
