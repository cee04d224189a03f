/** The leaderboards. */

import { query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { boardView, loadBoard, ownRank } from "../rankings/board.js";
import { choiceIn, controls } from "../rankings/choice.js";
import { createForm, textField } from "../shell/forms.js";
import { go, setAddress } from "../shell/router.js";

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

  const finder = createForm(async ({ name }) => {
    const { playerByName } = await query(
      "query($name: String!) { playerByName(name: $name) { id } }",
      { name },
    );
    if (!playerByName) throw new Error("nobody has that name");
    go(`players/${playerByName.id}`);
  });

  const view = () =>
    h(
      "div.page",
      h(
        "div.page-head",
        h("h1", "Rankings"),
        h(
          "div.finder",
          finder("Find", textField("A player’s name", { name: "name", required: true })),
        ),
      ),
      shown.own && ownRank(shown.own, choose),
      controls({ ...shown.choice, ...wanted }, choose),
      h("section.panel.sheet.leaderboard", boardView(shown)),
    );
  return { title: () => "Rankings", view };
}
