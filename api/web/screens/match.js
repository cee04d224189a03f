/** One address serves a match from its lobby to its result. */

import { Chat } from "../community/chat.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { listed } from "../lib/words.js";
import { Feed } from "../match/feed.js";
import { LiveTable } from "../match/live-table.js";
import { Rematch } from "../match/rematch.js";
import { reservedRoom } from "../match/reserved-room.js";
import { WaitingRoom } from "../match/waiting-room.js";
import { isSearching } from "../mine/quick-match.js";
import { emptyState } from "../shell/parts.js";
import { goToNextMatch } from "../tournaments/next-match.js";

const RESULT_SHOWN_FOR = 4000;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function matchScreen(visit) {
  const feed = await Feed.open(visit.params[0], visit);
  const chat = new Chat(feed);
  const room = new WaitingRoom(feed, chat);
  const live = new LiveTable(feed, chat);
  const rematch = feed.match.rematchOf && !feed.match.startedAt ? new Rematch(feed) : null;
  if (feed.match.tournament) goToNextMatch(feed.match.tournament, visit.signal, RESULT_SHOWN_FOR);
  live.pacer.run();
  await Promise.all([room.load(), chat.load()]);
  feed.addEventListener("change", () => live.pacer.board || redraw());

  return {
    title: () =>
      `${live.isMyTurn ? "Your turn: " : ""}${listed(feed.match.players.map(({ name }) => name))}`,
    shows: ({ id }) => id === feed.match.id,
    showChat(id) {
      if (chat.has(id)) chat.show();
      return chat.has(id);
    },
    view() {
      if (live.pacer.board) return live.view(live.pacer.board);
      if (feed.match.startedAt) return h("p.loading", "Dealing…");
      const { organizer, declinedBy } = feed.match;
      if (!feed.isOver) return organizer ? reservedRoom(feed, organizer, chat) : room.view();
      if (isSearching(feed.match)) return h("p.loading", "Moving to another table…");
      const reason = declinedBy
        ? `${declinedBy.name} declined the match.`
        : (feed.events[feed.match.version - 1]?.description ?? "");
      const closed = emptyState(
        "This table is closed",
        reason,
        h("div.actions", rematch?.view(), h("a.button", { href: "#/" }, "Back to the lobby")),
      );
      return [closed, chat.isAvailable && h("div.page.waiting-room", chat.panel())];
    },
  };
}
