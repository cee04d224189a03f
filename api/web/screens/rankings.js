/** The leaderboards and the records. */

import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { boardView, loadBoard, ownRank } from "../rankings/board.js";
import { choiceIn, controls } from "../rankings/choice.js";
import { createFinder } from "../rankings/finder.js";
import { loadRecords, recordsView } from "../rankings/records.js";
import { setAddress } from "../shell/router.js";

/** @type {(visit: Visit) => Promise<Shown>} */
export async function rankingsScreen(visit) {
  let wanted = choiceIn(visit.search);
  const load = async () => {
    const [board, records] = await Promise.all([
      loadBoard(wanted, visit),
      loadRecords(wanted.players, visit.signal),
    ]);
    return { ...board, records };
  };
  let shown = await load();

  /** @param {typeof wanted} changes */
  async function choose(changes) {
    wanted = { ...wanted, ...changes };
    visit.memory.length = 0;
    setAddress(`rankings?${new URLSearchParams(wanted)}`);
    redraw();
    const loaded = await load().catch(visit.fail);
    if (loaded?.wanted === wanted) shown = loaded;
    redraw();
  }

  const finder = createFinder();

  const view = () =>
    h(
      "div.page",
      h("div.page-head", h("h1", "Rankings"), finder()),
      me() && ownRank(shown, choose),
      controls({ ...shown.choice, ...wanted }, choose),
      h("section.panel.sheet.leaderboard", boardView(shown)),
      recordsView(shown.records, shown.choice.players),
    );
  return { title: () => "Rankings", view };
}
