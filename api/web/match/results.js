/** How a match ended, what it did to the ratings, and a rematch. */

import { apprentice } from "../art/apprentice.js";
import { icon } from "../art/icons.js";
import { query } from "../client/http.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { counted, decimal, listed, ordinal } from "../lib/words.js";
import { withdrawalAt } from "../mine/withdrawals.js";
import { playerLink } from "../shell/parts.js";
import { departureOf, withNames } from "../table/story.js";
import { followNextRound } from "../tournaments/next-round.js";
import { recordButtons } from "./record.js";
import { Rematch } from "./rematch.js";
import { Review } from "./review.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  LAST_ROUND_PLAYED: "The last round is played.",
  TURN_LIMIT: "The match reached its last allowed turn.",
};

export class Results {
  /** @type {{standings?: {ratingChange: RatingChange | null}[] | null, isVoid?: boolean}} */
  #aftermath = {};

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
    this.rematch = new Rematch(feed);
    this.review = new Review(feed);
    const { tournament } = feed.match;
    this.nextRound = tournament && followNextRound(tournament.id, feed.visit.signal);
    const load = () => this.#loadAftermath().catch(() => {}); // the result stands without it
    feed.addEventListener("amended", load);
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
      match(id: $id) { isVoid standings { ratingChange { before { value } after { value } } } }
    }`);
    redraw();
  }

  view() {
    const { match } = this.feed;
    const standings = match.standings?.toSorted((one, other) => one.rank - other.rank) ?? [];
    return h(
      "section.results.panel",
      { mounted: () => scrollTo(0, 0) },
      h(
        "header",
        h("h2", { tabindex: -1 }, this.#headline()),
        h(
          "p",
          this.#ending(),
          this.#aftermath.isVoid && " A moderator has voided this result: it counts nowhere.",
          this.review.sentence(),
        ),
        this.nextRound && h("p", { role: "status" }, h("b", this.nextRound())),
        withdrawalAt(match),
      ),
      h(
        "ol.podium",
        standings.map((standing) => this.#place(standing)),
      ),
      h("div.looking-back", this.review.chart(), this.review.moments()),
      this.review.explanation(),
      h(
        "div.actions",
        match.tournament
          ? h("a.button.primary", { href: `#/tournaments/${match.tournament.id}` }, "Standings")
          : this.rematch.view(),
        h("a.button", { href: `#/matches/${match.id}/replay` }, icon("play"), "Replay"),
        recordButtons(this.feed),
      ),
    );
  }

  #ending() {
    const { match, events, mySeat } = this.feed;
    if (match.finishReason !== "ONE_PLAYER_LEFT")
      return (
        ENDINGS[match.finishReason ?? ""] ??
        withNames(events.at(-1)?.description ?? "", match.players)
      );
    return match.players.map(({ name }, seat) => {
      const how = departureOf(events, seat);
      const [who, was] = seat === mySeat ? ["You", "were"] : [h("bdi", name), "was"];
      return how && [who, ` ${how.replace(/^removed/, `${was} removed`)}. `];
    });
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
      { class: { winner: rank === 1 }, style: { "--rank": rank } },
      apprentice(seat, player.isBot),
      h(
        "div.plinth",
        h("b", rank === 1 && icon("crown"), ordinal(rank)),
        playerLink(player),
        h("span", `${counted(points, "point")}`),
        h("small", counted(dice, "die", "dice")),
        this.review.figures(seat),
        h("small", departureOf(this.feed.events, seat)),
        change && ratingChange(change),
      ),
    );
  }
}

/** @param {RatingChange} change */
function ratingChange({ before, after }) {
  if (after.value === before.value)
    return h("span.rating-change", `Rating stays at\u00a0${decimal(after.value)}`);
  const [style, verb] = after.value < before.value ? ["down", "falls"] : ["up", "rises"];
  return h(
    "span.rating-change",
    `Rating ${verb} from\u00a0${decimal(before.value)} to\u00a0`,
    h(`strong.${style}`, decimal(after.value)),
  );
}
