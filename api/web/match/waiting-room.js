/** A match before its start: who sits, the invitation, and the host's buttons. */

import { asPlayer } from "../account/signing-in.js";
import { apprentice } from "../art/apprentice.js";
import { icon } from "../art/icons.js";
import { command, randomText } from "../client/http.js";
import { moderateButton } from "../community/acts.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { BOT_LEVELS } from "../lobby/starting.js";
import { attempt } from "../shell/notices.js";
import { iconButton, playerLink, terms } from "../shell/parts.js";
import { go, linkTo } from "../shell/router.js";
import { copyLink, linkField } from "../shell/share.js";

export class WaitingRoom {
  /** @param {Feed} feed @param {Chat} chat */
  constructor(feed, chat) {
    this.feed = feed;
    this.chat = chat;
    this.code = feed.visit.search.get("invitation");
  }

  /** Only those who sit at a private match are told its code. */
  async loadCode() {
    const { match, mySeat } = this.feed;
    if (!match.private || match.status !== "OPEN" || mySeat === null) return;
    this.code = (
      await this.feed.ask("query($id: ID!) { match(id: $id) { invitationCode } }")
    ).invitationCode;
    redraw();
  }

  view() {
    const { match, mySeat } = this.feed;
    const link = linkTo(
      `matches/${match.id}${this.code ? `?invitation=${encodeURIComponent(this.code)}` : ""}`,
    );
    return h(
      "div.page.waiting-room",
      h(
        "header",
        h("h1", h("bdi", match.title ?? `${match.players[0].name}’s table`)),
        h("p.aside", terms(match), match.private && " · private"),
      ),
      h(
        "ul.chairs",
        { "aria-label": "Seats" },
        Array.from({ length: match.maxPlayers }, (_, seat) => this.#chair(seat)),
      ),
      h("p.prompt", { role: "status" }, this.#status()),
      h("div.actions", this.#buttons(), moderateButton(this.feed)),
      mySeat !== null &&
        h(
          "div.invitation.panel.sheet",
          linkField("Invite someone with this link", link),
          h("button.button", { onclick: () => copyLink(link) }, icon("link"), "Copy"),
        ),
      this.chat.isAvailable &&
        h("section.log.panel", h("h2.panel-title", "Chat"), this.chat.view()),
    );
  }

  /** @param {number} seat */
  #chair(seat) {
    const { feed } = this;
    const player = feed.match.players[seat];
    const hosting = feed.mySeat === 0;
    if (!player) {
      const addBot = (/** @type {string[]} */ [level, name]) =>
        h(
          "button.button.small",
          {
            "aria-label": `Add a bot: ${name}`,
            onclick: attempt(() => feed.send("addBot", { level })),
          },
          name,
        );
      const next = hosting && seat === feed.match.players.length;
      return h(
        "li.chair.free",
        apprentice(seat),
        h("b", "Free seat"),
        next && [h("small", "or add a bot"), h("div.buttons", BOT_LEVELS.map(addBot))],
      );
    }
    const remove = attempt(() => feed.send("removePlayer", { playerId: player.id }));
    return h(
      "li.chair.panel",
      apprentice(seat, player.isBot),
      playerLink(player),
      h(
        "small",
        [seat === 0 && "host", seat === feed.mySeat && "you", player.isBot && "bot"]
          .filter(Boolean)
          .join(" · "),
      ),
      hosting &&
        seat > 0 &&
        iconButton("close", `Remove ${player.name}`, remove, { class: { quiet: true } }),
    );
  }

  #status() {
    const { match, mySeat } = this.feed;
    if (mySeat === null) {
      if (match.players.length === match.maxPlayers) return "Every seat is taken. Stay to watch.";
      return this.#canJoin
        ? "There is a seat for you."
        : "This table is private. Stay to watch, or ask for an invitation.";
    }
    if (match.autoStart) return "Waiting for players. The match starts when every seat is taken.";
    if (mySeat > 0) return "Waiting for the host to start.";
    return match.players.length > 1
      ? "Start when you are ready."
      : "Invite a friend, or add a bot.";
  }

  get #canJoin() {
    const { match } = this.feed;
    return (
      match.players.length < match.maxPlayers &&
      Boolean(!match.private || this.code || match.rematchOf)
    );
  }

  #buttons() {
    const { feed } = this;
    const { match, mySeat } = feed;
    if (mySeat === null)
      return (
        this.#canJoin &&
        h("button.button.primary", { onclick: asPlayer(() => this.#join()) }, "Take a seat")
      );
    const start = attempt(() => feed.send("startMatch", { entropy: randomText() }));
    const leave = attempt(() => feed.send("leaveMatch").then(() => go("")));
    return [
      mySeat === 0 &&
        h(
          "button.button.primary",
          { disabled: match.players.length < 2, onclick: start },
          "Start the match",
        ),
      h("button.button", { onclick: leave }, mySeat === 0 ? "Close the table" : "Leave"),
    ];
  }

  async #join() {
    const { match, mySeat } = this.feed;
    const entropy = randomText();
    if (mySeat !== null) return; // they logged in, and turn out to sit here already
    if (match.rematchOf && !this.code)
      await command("rematch", { matchId: match.rematchOf.id, entropy });
    else await this.feed.send("joinMatch", { entropy, invitationCode: this.code });
  }
}
