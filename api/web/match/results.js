/** How a match ended, what it did to the ratings, and a rematch. */

import { apprentice } from "../art/apprentice.js";
import { icon } from "../art/icons.js";
import { command, query, randomText } from "../client/http.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { counted, listed, ordinal } from "../lib/words.js";
import { newsEvents } from "../shell/news.js";
import { attempt } from "../shell/notices.js";
import { playerLink } from "../shell/parts.js";
import { go } from "../shell/router.js";
import { withNames } from "../table/story.js";
import { pointsChart } from "./points-chart.js";
import { recordButtons } from "./record.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  LAST_ROUND_PLAYED: "The last round is played.",
  ONE_PLAYER_LEFT: "Everyone else has left the game.",
  TURN_LIMIT: "The match reached its last allowed turn.",
};

export class Results {
  /** @type {{standings?: {ratingChange: RatingChange | null}[] | null, rematch?: MatchSummary | null, isVoid?: boolean}} */
  #aftermath = {};

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
    const load = () => this.#loadAftermath().catch(() => {}); // the result stands without it
    newsEvents.addEventListener("news", load, { signal: feed.visit.signal });
    load();
  }

  async #loadAftermath() {
    const { match, visit } = this.feed;
    if (match.rated)
      await query(
        "query($id: ID!) { resultCounted(matchId: $id, waitSeconds: 10) }",
        { id: match.id },
        visit.signal,
      );
    this.#aftermath = await this.feed.ask(`query($id: ID!) {
      match(id: $id) { isVoid rematch { id status } standings { ratingChange { before { value } after { value } } } }
    }`);
    redraw();
  }

  view() {
    const { match, events } = this.feed;
    const ending =
      ENDINGS[match.finishReason ?? ""] ??
      withNames(events.at(-1)?.description ?? "", match.players);
    const standings = match.standings?.toSorted((one, other) => one.rank - other.rank) ?? [];
    return h(
      "section.results.panel",
      h(
        "header",
        h("h2", { tabindex: -1 }, this.#headline()),
        h(
          "p",
          ending,
          this.#aftermath.isVoid && " A moderator has voided this result: it counts in no rating.",
        ),
      ),
      h(
        "ol.podium",
        standings.map((standing) => this.#place(standing)),
      ),
      pointsChart(this.feed),
      h(
        "div.actions",
        this.#rematchButton(),
        h("a.button", { href: `#/matches/${match.id}/replay` }, icon("play"), "Replay"),
        recordButtons(this.feed),
      ),
    );
  }

  #headline() {
    const { match, mySeat } = this.feed;
    const winners = match.standings?.filter(({ rank }) => rank === 1).map(({ seat }) => seat);
    if (!winners) return "The match was cancelled";
    const names = listed(
      winners.map((seat) => (seat === mySeat ? "You" : match.players[seat].name)),
    );
    if (winners.length > 1) return `${names} share the win`;
    return winners[0] === mySeat ? "You win!" : `${names} wins`;
  }

  /** @param {Standing} standing */
  #place({ seat, rank, points, dice }) {
    const player = this.feed.match.players[seat];
    const change = this.#aftermath.standings?.[seat].ratingChange;
    return h(
      `li.seat-${seat}`,
      { class: { winner: rank === 1 } },
      apprentice(seat, player.isBot),
      playerLink(player),
      h(
        "div.plinth",
        { style: { "--rank": rank } },
        h("b", rank === 1 && icon("crown"), ordinal(rank)),
        h("span", `${counted(points, "point")}`),
        h("small", counted(dice, "die", "dice")),
        change && ratingChange(change),
      ),
    );
  }

  #rematchButton() {
    const { match, mySeat } = this.feed;
    const { rematch } = this.#aftermath;
    if (mySeat === null || !match.standings || rematch?.status === "CANCELLED") return null;
    if (rematch && rematch.status !== "OPEN")
      return h("a.button", { href: `#/matches/${rematch.id}` }, "See the rematch");
    const ask = attempt(async () => {
      const { match: next } = await command("rematch", {
        matchId: match.id,
        entropy: randomText(),
      });
      go(`matches/${next.id}`);
    });
    return h(
      "button.button.primary",
      { onclick: ask },
      icon("again"),
      rematch ? "Join the rematch" : "Rematch",
    );
  }
}

/** @param {RatingChange} change */
function ratingChange({ before, after }) {
  const gain = after.value - before.value;
  const signed = `${gain < 0 ? "−" : "+"}${Math.abs(gain).toFixed(2)}`;
  return h(
    "span.rating-change",
    `Rating ${after.value.toFixed(2)} `,
    h(gain < 0 ? "strong.down" : "strong.up", signed),
  );
}
