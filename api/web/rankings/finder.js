/** Finding a player by the start of any word of their name. */

import { query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { PLAYER } from "../match/fields.js";
import { openDialog } from "../shell/dialog.js";
import { createForm, textField } from "../shell/forms.js";
import { moreButton, playerLink } from "../shell/parts.js";
import { go } from "../shell/router.js";

const SEARCH = `query($search: String!, $after: String) {
  players(search: $search, after: $after, first: 10) { nodes { ${PLAYER} } ${PAGE_INFO} }
}`;

export function createFinder() {
  const form = createForm(async ({ search }) => {
    /** @type {Pages<Player>} */
    const found = new Pages(async (after) => (await query(SEARCH, { search, after })).players);
    const { nodes } = await found.more();
    if (!nodes.length) throw new Error("nobody has a name like that");
    if (nodes.length === 1) return go(`players/${nodes[0].id}`);
    openDialog("Which player?", () =>
      h(
        "div.form",
        h(
          "ul.entries",
          nodes.map((player) => h("li", playerLink(player))),
        ),
        moreButton(found),
      ),
    );
  });
  return () =>
    h("div.finder", form("Find", textField("A player’s name", { name: "search", required: true })));
}
