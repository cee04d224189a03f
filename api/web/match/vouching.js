/** Comparing a sound record with what the server has signed. */

import { recall, remember } from "../lib/storage.js";
import { counted } from "../lib/words.js";
import { provesConsistency, provesInclusion, verifyStatement } from "../proofs.js";
import { askOnce } from "./receipts.js";

/**
 * @typedef {import("../proofs.js").Checkpoint} Checkpoint
 * @typedef {import("../proofs.js").KeySet} KeySet
 * @typedef {{lie?: string, found: string[], doubts: string[]}} Vouching A `lie` makes it false.
 */

const PATIENCE = 10_000;
const INCLUSION =
  "query($id: ID!, $size: Int!) { proof: inclusionProof(matchId: $id, size: $size) { index path } }";
const CONSISTENCY =
  "query($from: Int!, $to: Int!) { path: consistencyProof(from: $from, to: $to) }";

/** @type {(record: any, receipts: string[]) => Promise<Vouching>} */
export async function checkSignatures(record, receipts) {
  /** @type {Vouching} */
  const vouching = { found: [], doubts: [] };
  try {
    const { checkpoint } = await askOnce("{ checkpoint { signed } }");
    const response = await fetch(".well-known/jwks.json", {
      signal: AbortSignal.timeout(PATIENCE),
    });
    const keys = await response.json();
    const tree = await verifyStatement(checkpoint.signed, keys);
    if (tree?.kind !== "checkpoint")
      return { found: [], doubts: ["The server’s own keys do not bear out its signature."] };
    await checkReceipts(record, receipts, keys, tree, vouching);
    if (record.events.at(-1).type.startsWith("match-finished"))
      await checkInclusion(record, tree, vouching);
    await checkGrowth(checkpoint.signed, keys, tree, vouching);
  } catch {
    vouching.doubts.push(
      "The signatures could not all be checked: the server did not answer, or this browser lacks Ed25519.",
    );
  }
  return vouching;
}

/** @type {(record: any, receipts: string[], keys: KeySet, tree: Checkpoint, vouching: Vouching) => Promise<void>} */
async function checkReceipts({ matchId, events }, receipts, keys, tree, vouching) {
  const versions = [];
  for (const signed of receipts) {
    const receipt = await verifyStatement(signed, keys);
    if (receipt?.kind !== "receipt" || receipt.matchId !== matchId)
      vouching.doubts.push(
        "A receipt for this match is not signed by any key that the server lists.",
      );
    else if (events[receipt.version - 1]?.hash === receipt.head) versions.push(receipt.version);
    else if (receipt.logId === tree.logId)
      vouching.lie = `the record differs from event ${receipt.version}, for which the server has signed a receipt`;
    else
      vouching.doubts.push(
        `The server signed another event ${receipt.version}, and has since announced that it lost data.`,
      );
  }
  if (versions.length)
    vouching.found.push(
      `The server has signed for this history up to event ${Math.max(...versions)}, in ${counted(versions.length, "receipt")}.`,
    );
}

/** @type {(record: any, tree: Checkpoint, vouching: Vouching) => Promise<void>} */
async function checkInclusion({ matchId, events }, tree, { found, doubts }) {
  const { proof } = await askOnce(INCLUSION, { id: matchId, size: tree.size });
  if (proof && (await provesInclusion(proof, { matchId, head: events.at(-1).hash }, tree)))
    found.push(
      `The result is number ${proof.index + 1} of ${tree.size} in the server’s signed list of all results.`,
    );
  else doubts.push("The server’s signed list of all results does not hold this one.");
}

/**
 * Compares the tree with the last one that this browser has checked.
 * @type {(signed: string, keys: KeySet, tree: Checkpoint, vouching: Vouching) => Promise<void>}
 */
async function checkGrowth(signed, keys, tree, { doubts }) {
  const older = await verifyStatement(recall("checkpoint", ""), keys);
  if (older?.kind === "checkpoint" && older.logId === tree.logId) {
    const { path } =
      older.size > tree.size
        ? { path: [] }
        : await askOnce(CONSISTENCY, { from: older.size, to: tree.size });
    if (!(await provesConsistency(path, older, tree))) {
      doubts.push("The server’s signed list of results contradicts one that it signed earlier.");
      return;
    }
  }
  remember("checkpoint", signed);
}
