/** For screens that only show what they have loaded. */

import { whenAmended } from "../client/amendments.js";
import { redraw } from "../lib/redraw.js";
import { currentSearch } from "./router.js";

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
  async function reload() {
    const old = shown;
    shown = await load();
    old.stay.abort();
    redraw();
  }
  whenAmended(links, reload, visit.signal);
  return {
    title: () => shown.screen.title(),
    view: () => shown.screen.view(),
    shows: (match) => shown.screen.shows?.(match) ?? false,
  };
};
