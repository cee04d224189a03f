/** For screens that only show what they have loaded. */

import { whenAmended } from "../client/amendments.js";
import { redraw } from "../lib/redraw.js";
import { sleep } from "../lib/time.js";
import { dialogCount, isDialogOpen } from "./dialog.js";
import { currentSearch } from "./router.js";

const LOOK_AGAIN_AFTER = 250;

const links = () => [location.hash, ...[...document.links].map(({ hash }) => hash)];

/** @type {(open: OpenScreen) => OpenScreen} Loads it again, in place, if what it links to is amended. */
export const keptTrue = (open) => async (visit) => {
  async function load() {
    const stay = new AbortController();
    const signal = AbortSignal.any([visit.signal, stay.signal]);
    const fail = (/** @type {unknown} */ error) => signal.aborted || visit.fail(error);
    return { stay, screen: await open({ ...visit, search: currentSearch(), signal, fail }) };
  }
  let shown = await load();
  // A dialog acts on the screen that opened it, so that screen has to stay until it is closed.
  /** @returns {Promise<void>} */
  async function reload() {
    while (isDialogOpen() && !visit.signal.aborted) await sleep(LOOK_AGAIN_AFTER);
    const [dialogs, fresh] = [dialogCount(), await load()];
    if (dialogCount() !== dialogs) {
      fresh.stay.abort();
      return reload();
    }
    shown.stay.abort();
    shown = fresh;
    redraw();
  }
  whenAmended(links, reload, visit.signal);
  return {
    title: () => shown.screen.title(),
    view: () => shown.screen.view(),
    shows: (match) => shown.screen.shows?.(match) ?? false,
  };
};
