/** A match before its start: who sits, the invitation, and the host's buttons. */

import { asPlayer, logInButton } from "../account/signing-in.js";
import { apprentice } from "../art/apprentice.js";
import { randomText } from "../client/http.js";
import { me } from "../client/session.js";
import { moderateButton } from "../community/acts.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { moment } from "../lib/words.js";
import { BOT_LEVELS } from "../lobby/starting.js";
import { leaveButton, offerButtons } from "../mine/buttons.js";
import { isSearching } from "../mine/quick-match.js";
import { asSentence, attempt } from "../shell/notices.js";
import { iconButton, playerLink, terms } from "../shell/parts.js";
import { linkTo, setAddress } from "../shell/router.js";
import { copyField } from "../shell/share.js";

const ADMISSION = `query($id: ID!, $code: String) {
  match(id: $id) { invitationCode joinRefusal(invitationCode: $code) { message reason } }
}`;

export class WaitingRoom {
  /** @type {{message: string} | null} Why the viewer cannot take a seat. */
  #refusal = null;
  #loads = 0;

  /** @param {Feed} feed @param {Chat} chat */
  constructor(feed, chat) {
    this.feed = feed;
    this.chat = chat;
    this.code = feed.visit.search.get("invitation");
    let { version } = feed.match;
    feed.addEventListener("change", () => {
      if (version !== feed.match.version) this.load().catch(feed.visit.fail);
      ({ version } = feed.match);
    });
  }

  /** Asks what only the server knows: whether there is a seat, or else the table's code. */
  async load() {
    if (this.feed.match.status !== "OPEN") return;
    const turn = ++this.#loads;
    const { invitationCode, joinRefusal } = await this.feed.ask(ADMISSION, { code: this.code });
    if (turn !== this.#loads) return;
    // One who is away may be back by the time that the viewer asks for the seat.
    this.#refusal = joinRefusal?.reason === "player-is-away" ? null : joinRefusal;
    this.code = invitationCode ?? this.code;
    if (invitationCode) setAddress(this.#path);
    redraw();
  }

  get #path() {
    const invitation = this.code ? `?invitation=${encodeURIComponent(this.code)}` : "";
    return `matches/${this.feed.match.id}${invitation}`;
  }

  view() {
    const { match, mySeat } = this.feed;
    const link = linkTo(this.#path);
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
      match.closesAt &&
        h("p.aside", `If nothing happens here until ${moment(match.closesAt)}, the table closes.`),
      mySeat !== null &&
        !match.rematchOf &&
        h("div.invitation.panel.sheet", copyField("Invite someone with this link", link)),
      this.chat.panel(),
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
    if (mySeat === null && match.rematchOf && !me())
      return "If you played in the match before, log in to join.";
    if (mySeat === null)
      return this.#refusal
        ? `${asSentence(this.#refusal.message)} You can stay to watch.`
        : "There is a seat for you.";
    if (isSearching(match))
      return "Waiting for players. The search widens, and goes on while you look around.";
    if (match.rematchOf) return "Waiting for the others to join the rematch.";
    if (match.autoStart) return "Waiting for players. The match starts when every seat is taken.";
    if (mySeat > 0) return "Waiting for the host to start.";
    return match.players.length > 1
      ? "Start when you are ready."
      : "Invite a friend, or add a bot.";
  }

  #buttons() {
    const { feed } = this;
    const { match, mySeat } = feed;
    if (mySeat === null && this.#refusal) return match.rematchOf && logInButton();
    if (mySeat === null && match.rematchOf && !this.code) return offerButtons(match);
    if (mySeat === null)
      return h("button.button.primary", { onclick: asPlayer(() => this.#join()) }, "Take a seat");
    const start = attempt(() => feed.send("startMatch", { entropy: randomText() }));
    return [
      mySeat === 0 &&
        !isSearching(match) &&
        h(
          "button.button.primary",
          { disabled: match.players.length < 2, onclick: start },
          "Start the match",
        ),
      leaveButton(match),
    ];
  }

  async #join() {
    if (this.feed.mySeat !== null) return; // they logged in, and turn out to sit here already
    await this.feed.send("joinMatch", { entropy: randomText(), invitationCode: this.code });
  }
}
