/** The leaderboards. */

import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { boardView, loadBoard, ownRank } from "../rankings/board.js";
import { choiceIn, controls } from "../rankings/choice.js";
import { createFinder } from "../rankings/finder.js";
import { setAddress } from "../shell/router.js";

/** @type {(visit: Visit) => Promise<Shown>} */
export async function rankingsScreen(visit) {
  let wanted = choiceIn(visit.search);
  let shown = await loadBoard(wanted, visit);

  /** @param {typeof wanted} changes */
  async function choose(changes) {
    wanted = { ...wanted, ...changes };
    visit.memory.length = 0;
    setAddress(`rankings?${new URLSearchParams(wanted)}`);
    redraw();
    const loaded = await loadBoard(wanted, visit).catch(visit.fail);
    if (loaded?.wanted === wanted) shown = loaded;
    redraw();
  }

  const finder = createFinder();

  const view = () =>
    h(
      "div.page",
      h("div.page-head", h("h1", "Rankings"), finder()),
      shown.own && ownRank(shown.own, choose),
      controls({ ...shown.choice, ...wanted }, choose),
      h("section.panel.sheet.leaderboard", boardView(shown)),
    );
  return { title: () => "Rankings", view };
}
