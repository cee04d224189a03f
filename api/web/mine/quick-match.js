/** The search for a quick match. It goes on on every screen, until it succeeds or is cancelled. */

import { command, Refused, randomText } from "../client/http.js";
import { sessionEvents } from "../client/session.js";
import { redraw } from "../lib/redraw.js";
import { recall, remember } from "../lib/storage.js";
import { sleep } from "../lib/time.js";
import { OWN_MATCH } from "../match/fields.js";
import { asSentence, notify } from "../shell/notices.js";
import { mySeatAt } from "../shell/parts.js";
import { currentPath, go } from "../shell/router.js";
import { myMatchEvents, take } from "./my-matches.js";

const ASK_EVERY = 4000;

/**
 * @typedef {object} Search
 * @property {string} requestId One for all its questions, so that none finds a second match.
 * @property {string} entropy
 * @property {string} [tableId]
 */

/** @type {{search: Search, stop: AbortController, asking: Promise<unknown>} | null} */
let current = null;

/** @param {MatchSummary} table */
export const isSearching = ({ id }) => current?.search.tableId === id;

/** That of any tab. */
export const storedSearch = () => recall("search", /** @type {Search | null} */ (null));

export async function quickMatch() {
  const search = current?.search ?? { requestId: randomText(), entropy: randomText() };
  await (current ? current.asking : begin(search));
  if (search.tableId) go(`matches/${search.tableId}`);
}

/** Ends the search, and gives the id of the table at which it has left the player, if any. */
export async function stopSearching() {
  const ended = current;
  end();
  await ended?.asking.catch(() => {});
  return ended?.search.tableId;
}

/** @param {Search} search Resolves with the first answer. */
function begin(search) {
  const running = { search, stop: new AbortController(), asking: ask(search) };
  current = running;
  keepAsking(running);
  return running.asking;
}

function end() {
  current?.stop.abort();
  current = null;
  remember("search", null);
  redraw();
}

/** @param {NonNullable<typeof current>} running A longer wait allows a wider gap in rating. */
async function keepAsking(running) {
  const { search, stop } = running;
  try {
    await running.asking;
    while (!stop.signal.aborted) {
      await sleep(ASK_EVERY, stop.signal);
      if (stop.signal.aborted) return;
      running.asking = ask(search).catch(passOverRateLimit);
      await running.asking;
    }
  } catch (error) {
    if (current !== running) return;
    end();
    notify(asSentence(/** @type {Error} */ (error).message));
  }
}

/** @param {unknown} error */
function passOverRateLimit(error) {
  if (!(error instanceof Refused && error.code === "RATE_LIMITED")) throw error;
}

/** @param {Search} search */
async function ask(search) {
  const { requestId, entropy, tableId: before } = search;
  const { match } = await command("quickMatch", { requestId, entropy }, `match { ${OWN_MATCH} }`);
  // The request had seated the player there once, and they have left since.
  if (mySeatAt(match) === null) search.requestId = randomText();
  search.tableId = match.id;
  if (before !== match.id && currentPath() === `matches/${before}`)
    go(`matches/${match.id}`, { replace: true });
  take(match);
  if (current?.search !== search) return;
  if (match.startedAt) end();
  else remember("search", search);
}

myMatchEvents.addEventListener("change", (event) => {
  const { match, before } = /** @type {import("./my-matches.js").MatchChange} */ (event).detail;
  if (isSearching(match) && match.startedAt) {
    end();
    if (currentPath() === "") go(`matches/${match.id}`);
  }
  const interrupted = storedSearch();
  const stillWaits = !before && interrupted?.tableId === match.id && match.status === "OPEN";
  if (!current && stillWaits) begin(interrupted).catch(() => {}); // as after a reload
});

sessionEvents.addEventListener("change", end);
addEventListener("storage", ({ key }) => {
  if (key === "ciub.search" && current && !storedSearch()) end(); // another tab has ended it
});
