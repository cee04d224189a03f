/** Comparing a sound record with what the server has signed, by the rules of `ciub verify`. */

import { recall, remember } from "../lib/storage.js";
import { counted } from "../lib/words.js";
import { provesConsistency, provesInclusion, verifyStatement } from "../proofs.js";
import { askOnce } from "./receipts.js";

/**
 * @typedef {import("../proofs.js").Checkpoint} Checkpoint
 * @typedef {import("../proofs.js").KeySet} KeySet
 * @typedef {{found: string[]} | {outcome: "INVALID" | "UNREADABLE", message: string}} Vouching
 */

const PATIENCE = 10_000;
const INCLUSION =
  "query($id: ID!, $size: Int!) { proof: inclusionProof(matchId: $id, size: $size) { index path } }";
const CONSISTENCY =
  "query($from: Int!, $to: Int!) { path: consistencyProof(from: $from, to: $to) }";

/** What shows that the server has not kept to its word. */
class Lie extends Error {}

/** @type {(record: any, receipts: string[], match: Match) => Promise<Vouching>} */
export async function checkSignatures(record, receipts, match) {
  try {
    const { tree, keys, signed } = await signedTree();
    const isResult = record.events.at(-1).type.startsWith("match-finished");
    const byReceipts = await checkReceipts(record, receipts, keys, tree);
    const byTree = isResult ? await checkInclusion(record, tree) : null;
    if (isResult && !byTree && (isRated(record) || !(record.options.private || match.private)))
      throw new Lie("the server’s signed list of all results does not hold this one");
    await checkGrowth(signed, keys, tree);
    if (!byReceipts && !byTree) return unchecked("the server sent no receipt");
    const unlisted =
      isResult && "An unrated private match is in no public list, so its receipts vouch for it.";
    return { found: [byReceipts, byTree || unlisted].filter((text) => typeof text === "string") };
  } catch (error) {
    if (error instanceof Lie) return { outcome: "INVALID", message: error.message };
    return unchecked("the server did not answer, or this browser lacks Ed25519");
  }
}

/** @type {(why: string) => Vouching} */
const unchecked = (why) => ({
  outcome: "UNREADABLE",
  message: `the record is sound in itself, but its signatures could not be checked: ${why}`,
});

/** @param {any} record */
const isRated = ({ events }) =>
  events.some(
    (/** @type {any} */ { type, data }) => type.startsWith("match-started") && data.rated,
  );

/** @returns {Promise<KeySet>} */
export async function fetchKeys() {
  const signal = AbortSignal.timeout(PATIENCE);
  const response = await fetch(".well-known/jwks.json", { signal, cache: "no-store" });
  if (!response.ok) throw new Error("the server’s keys could not be downloaded");
  return response.json();
}

/** @type {() => Promise<{tree: Checkpoint, keys: KeySet, signed: string}>} */
async function signedTree() {
  const { signed } = (await askOnce("{ checkpoint { signed } }")).checkpoint;
  const keys = await fetchKeys();
  const tree = await verifyStatement(signed, keys);
  if (tree?.kind !== "checkpoint") throw new Lie("the server’s keys do not bear out its signature");
  return { tree, keys, signed };
}

/** @type {(record: any, receipts: string[], keys: KeySet, tree: Checkpoint) => Promise<string | null>} */
async function checkReceipts({ matchId, events }, receipts, keys, tree) {
  const versions = [];
  for (const signed of receipts) {
    const receipt = await verifyStatement(signed, keys);
    if (receipt?.kind !== "receipt" || receipt.matchId !== matchId)
      throw new Lie("a receipt for this match is not signed by any key that the server lists");
    if (events[receipt.version - 1]?.hash !== receipt.head) {
      const loss = receipt.logId === tree.logId ? "" : "; it has since announced that it lost data";
      throw new Lie(
        `the record differs from event ${receipt.version}, for which the server has signed a receipt${loss}`,
      );
    }
    versions.push(receipt.version);
  }
  if (!versions.length) return null;
  return `The server has signed for this history up to event ${Math.max(...versions)}, in ${counted(versions.length, "receipt")}.`;
}

/**
 * It asks twice, since the tree may just be taking the result in.
 * @type {(record: any, tree: Checkpoint, isLast?: boolean) => Promise<string | null>}
 */
async function checkInclusion(record, tree, isLast = false) {
  const result = { matchId: record.matchId, head: record.events.at(-1).hash };
  const { proof } = await askOnce(INCLUSION, { id: result.matchId, size: tree.size });
  if (proof && (await provesInclusion(proof, result, tree)))
    return `The result is number ${proof.index + 1} of ${tree.size} in the server’s signed list of all results.`;
  return isLast ? null : checkInclusion(record, (await signedTree()).tree, true);
}

/**
 * Compares the tree with the last one that this browser has checked.
 * @type {(signed: string, keys: KeySet, tree: Checkpoint) => Promise<void>}
 */
async function checkGrowth(signed, keys, tree) {
  const older = await verifyStatement(recall("checkpoint", ""), keys);
  if (older?.kind === "checkpoint" && older.logId === tree.logId) {
    // Another tab may have saved a later one meanwhile.
    const now = older.size > tree.size ? (await signedTree()).tree : tree;
    const { path } =
      older.size > now.size
        ? { path: [] }
        : await askOnce(CONSISTENCY, { from: older.size, to: now.size });
    if (!(await provesConsistency(path, older, now)))
      throw new Lie("the server’s signed list of results contradicts one that it signed earlier");
  }
  remember("checkpoint", signed);
}
