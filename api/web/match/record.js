/** The match's record: downloading it with its receipts, and checking its dice in this browser. */

import { icon } from "../art/icons.js";
import { credentials } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { counted } from "../lib/words.js";
import { openDialog } from "../shell/dialog.js";
import { asSentence, attempt } from "../shell/notices.js";
import { copyField, saveFile } from "../shell/share.js";
import { verifyRecord } from "../verifier.js";
import { pinsOf } from "./pins.js";
import { receiptsOf } from "./receipts.js";
import { checkSignatures, fetchKeys } from "./vouching.js";

/** @typedef {import("../verifier.js").Verdict} Verdict */
/** @typedef {import("./pins.js").Pin} Pin */

const PATIENCE = 15_000;

const HEADINGS = {
  VALID: "The dice were fair",
  UNFINISHED: "Nothing is wrong so far",
  INVALID: "This record is false",
  UNREADABLE: "The dice could not be checked",
};

/** @param {Feed} feed */
export const recordButtons = (feed) => [
  h("button.button", { onclick: () => checkDice(feed) }, icon("shield"), "Check the dice"),
  h("button.button", { onclick: () => offerFiles(feed.match) }, icon("download"), "Download"),
];

/** @param {Match} match */
function offerFiles(match) {
  /** @type {(words: string, save: (match: Match) => Promise<void>) => View} */
  const button = (words, save) =>
    h("button.button", { onclick: attempt(() => save(match)) }, icon("download"), words);
  const { record, receipts, keys } = fileNames(match);
  openDialog("Download", () =>
    h(
      "div.form",
      h(
        "p",
        "The record holds every event. The receipts are the server’s signed word for it, and the keys check their signatures.",
      ),
      h(
        "div.actions",
        button("Record", saveRecord),
        button("Receipts", saveReceipts),
        button("Keys", saveKeys),
      ),
      copyField(
        "This command checks the three, with no network",
        `ciub verify ${record} --receipt ${receipts} --keys ${keys}`,
      ),
    ),
  );
}

/** @param {Match} match */
const fileNames = ({ id }) => ({
  record: `ciub-${id}.json`,
  receipts: `ciub-${id}-receipts.txt`,
  keys: `ciub-${id}-keys.json`,
});

/** @param {Match} match */
const saveKeys = async (match) =>
  saveFile(fileNames(match).keys, JSON.stringify(await fetchKeys()), "application/json");

/** @param {Match} match */
const saveRecord = async (match) =>
  saveFile(fileNames(match).record, await download(match), "application/json");

/** @param {Match} match */
async function saveReceipts(match) {
  const lines = (await receiptsOf(match.id)).map((signed) => `${signed}\n`);
  if (!lines.length) throw new Error("The server sent no receipt. Try again.");
  saveFile(fileNames(match).receipts, lines.join(""));
}

/** @param {Feed} feed */
async function checkDice(feed) {
  const { match } = feed;
  /** @type {Child} */
  let report = h("p", { "aria-busy": true }, "Throwing every die again…");
  openDialog("Check the dice", () => h("div.verdict", { role: "status" }, report));
  const pins = pinsOf(match.id);
  const failure = (/** @type {string} */ message) => [
    heading("UNREADABLE"),
    h("p", asSentence(message)),
    isSecureContext && h("button.button", { onclick: () => checkDice(feed) }, "Try again"),
  ];
  try {
    const verdict = await verify(match, pins);
    report =
      verdict.outcome === "UNREADABLE" ? failure(verdict.message) : explain(verdict, match, pins);
  } catch (error) {
    report = failure(/** @type {Error} */ (error).message);
  }
  redraw();
}

/** @type {(match: Match, pins: Pin[]) => Promise<Verdict & {found?: string[]}>} */
async function verify(match, pins) {
  if (!globalThis.crypto.subtle) {
    throw new Error(
      "Browsers allow the cryptography that this needs only over HTTPS or on localhost. Download the record and run “ciub verify” on it instead.",
    );
  }
  const receipts = await receiptsOf(match.id); // first, so that the record reaches as far
  const record = JSON.parse(await download(match));
  const verdict = await verifyRecord(record, { commitment: match.fairness.commitment });
  if (verdict.outcome === "INVALID" || verdict.outcome === "UNREADABLE") return verdict;
  const seen = [...pins, { ...match.fairness, version: match.version }];
  const broken = seen.find(({ version, head }) => record.events[version - 1]?.hash !== head);
  if (!broken) return { ...verdict, ...(await checkSignatures(record, receipts, match)) };
  const fault =
    broken.version > record.events.length
      ? "the record is cut off before"
      : "the record differs from";
  const message = `${fault} event ${broken.version}, which this browser has seen`;
  return { ...verdict, outcome: "INVALID", message };
}

/** @param {Match} match Its record's text. The address is relative, for a proxy with a prefix. */
async function download({ id }) {
  const signal = AbortSignal.timeout(PATIENCE);
  const options = { signal, cache: /** @type {const} */ ("no-store"), headers: credentials() };
  const response = await fetch(`matches/${id}/record.json`, options).catch(() => null);
  const isJson = response?.ok && response.headers.get("content-type")?.includes("json");
  const record = isJson && (await response?.text().catch(() => null));
  if (record) return record;
  throw new Error(
    signal.aborted ? "The record did not arrive in time." : "The record could not be downloaded.",
  );
}

/** @param {Verdict["outcome"]} outcome */
const heading = (outcome) =>
  h(
    `h3.outcome.${outcome.toLowerCase()}`,
    icon(outcome === "VALID" || outcome === "UNFINISHED" ? "shield" : "close"),
    HEADINGS[outcome],
  );

/** @type {(verdict: Verdict & {found?: string[]}, match: Match, pins: Pin[]) => Child} */
function explain(verdict, { fairness }, pins) {
  const { outcome, message, eventsChecked, throwsChecked } = verdict;
  if (outcome === "INVALID") return [heading(outcome), h("p", asSentence(message))];
  const sawPlay = pins.some(({ isEnd }) => !isEnd);
  const found = [
    `Each of the ${counted(eventsChecked, "event")} is sealed by the hash of the one before, and the chain holds.`,
    outcome === "VALID" &&
      "The seed that the server revealed at the end is the one that it committed to before anyone joined.",
    outcome === "VALID" &&
      `The order of the cards and all ${counted(throwsChecked, "throw")} follow from that seed and from the players’ own random input.`,
    sawPlay &&
      `The record agrees with what this browser saw during play, up to event ${Math.max(...pins.map(({ version }) => version))}.`,
    ...(verdict.found ?? []),
  ];
  return [
    heading(outcome),
    h("p", "Your browser has just worked this out from the record:"),
    h(
      "ul.findings",
      found.map((text) => text && h("li", icon("check"), text)),
    ),
    outcome === "UNFINISHED" &&
      h("p", "The throws can be checked once the match ends and the server reveals its seed."),
    !sawPlay &&
      h(
        "p.aside",
        "This browser did not see the match being played, so it takes the commitment from the server. A player can compare it with theirs.",
      ),
    h(
      "dl.hashes",
      h("dt", "Commitment"),
      h("dd", fairness.commitment),
      fairness.seed && [h("dt", "Seed"), h("dd", fairness.seed)],
    ),
    h(
      "p.aside",
      "This cannot show that the server’s operator kept the throws to come a secret. To check the moves against the rules as well, run “ciub verify” on the record.",
    ),
  ];
}
