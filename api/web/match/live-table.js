/** A match in play, for its players and for those who watch. */

import { icon } from "../art/icons.js";
import { subscribe } from "../client/socket.js";
import { moderateButton } from "../community/acts.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { listed } from "../lib/words.js";
import { closeDialog, isDialogOpen, openDialog } from "../shell/dialog.js";
import { showHelp } from "../shell/help.js";
import { asSentence, attempt } from "../shell/notices.js";
import { terms } from "../shell/parts.js";
import { linkTo } from "../shell/router.js";
import { copyLink } from "../shell/share.js";
import { actions } from "../table/actions.js";
import { desk } from "../table/desk.js";
import { rows } from "../table/rows.js";
import { plainRefusal } from "../table/story.js";
import { table } from "../table/table.js";
import { Turn } from "../table/turn.js";
import { Advice } from "./advice.js";
import { clock } from "./clock.js";
import { Pacer } from "./pacer.js";
import { Results } from "./results.js";

const OPENING_TURNS = 4;

export class LiveTable {
  /** @type {number[] | null} */
  #connected = null;
  /** @type {Results | null} */
  #results = null;
  #turn = new Turn((move, version) => this.#play(move, version));

  /** @param {Feed} feed @param {Chat} chat */
  constructor(feed, chat) {
    this.feed = feed;
    this.chat = chat;
    this.pacer = new Pacer(feed);
    this.advice = new Advice(feed);
    if (feed.isOver) return;
    const { signal } = feed.visit;
    const ticker = setInterval(() => feed.isOver || redraw(), 1000);
    signal.addEventListener("abort", () => clearInterval(ticker));
    addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && !isDialogOpen() && this.#turn.cancel(),
      { signal },
    );
    subscribe(
      {
        document: "subscription($id: ID!) { matchPresence(matchId: $id) { connectedSeats } }",
        variables: () => ({ id: feed.match.id }),
        next: ({ connectedSeats }) => {
          this.#connected = connectedSeats;
          redraw();
        },
        isOver: () => feed.isOver,
        failed: () => {}, // nobody is shown as away, then
      },
      signal,
    );
  }

  get isMyTurn() {
    const { pacer, feed } = this;
    return (
      !feed.isOver &&
      !pacer.isBehind &&
      feed.mySeat !== null &&
      pacer.board?.activeSeat === feed.mySeat
    );
  }

  /** @type {(move: string, version: number) => Promise<Board>} */
  async #play(move, expectedVersion) {
    return /** @type {Board} */ (
      (await this.feed.send("playMove", { move, expectedVersion })).board
    );
  }

  /** @param {Board} board */
  view(board) {
    const { match, events, mySeat, isOver } = this.feed;
    const turn = this.isMyTurn ? this.#turn.follow(board) : null;
    const connected = isOver ? null : this.#connected;
    const absent = connected
      ? [...match.players.keys()].filter((seat) => seat !== mySeat && !connected.includes(seat))
      : [];
    const odds = turn ? this.advice.oddsAt(board) : undefined;
    const { chat, pacer } = this;
    const scene = { match, board, events, mySeat, turn, odds, absent, chat, thrown: pacer.thrown };
    if (isOver && !this.pacer.isBehind) this.#results ??= new Results(this.feed);
    return table(scene, {
      heading: match.title ?? listed(match.players.map(({ name }) => name)),
      centre: this.#results?.view() ?? [rows(scene), this.#desk(scene)],
      aside: this.#about(),
    });
  }

  /** @param {Scene} scene */
  #desk(scene) {
    const { match, board, turn } = scene;
    const hint = this.advice.hintAt(board);
    const complaint = turn?.complaint && asSentence(plainRefusal(turn.complaint, match.players));
    const askForHint = attempt(() => this.advice.askForHint(board));
    return desk(scene, {
      note: (complaint && h("span.complaint", complaint)) || (hint && h("span.advice", hint)),
      clock: [
        turn &&
          this.advice.isAvailable &&
          h(
            "button.button.small.quiet.hint",
            { onclick: askForHint },
            icon("hint"),
            h("span", "Hint"),
          ),
        clock(this.feed, board),
      ],
      controls: turn
        ? actions(turn, board)
        : this.pacer.isBehind &&
          h(
            "button.button.quiet",
            { onclick: () => this.pacer.skip() },
            "Skip ahead",
            icon("last"),
          ),
    });
  }

  #about() {
    const { match, mySeat, isOver } = this.feed;
    const playing = !isOver && mySeat !== null && !match.board?.seats[mySeat].hasLeft;
    const isNewcomer =
      playing &&
      !match.rated &&
      match.players.length === 2 &&
      (match.board?.turn ?? 0) <= OPENING_TURNS;
    return [
      isNewcomer &&
        h(
          "p.tip.panel",
          h("b", "New here? "),
          "Collect in your tray what a bottom-row card shows; its percentage is your chance. A miss is no loss: it earns you another die, and coloured dice reach higher numbers.",
        ),
      h(
        "p.aside.terms",
        match.title && h("b", h("bdi", match.title)),
        mySeat === null && !isOver && h("b", "You are watching"),
        terms(match),
      ),
      h(
        "div.tools",
        h("button.button", { onclick: showHelp }, "How to play"),
        h(
          "button.button",
          { onclick: () => copyLink(linkTo(`matches/${match.id}`)) },
          icon("link"),
          "Share",
        ),
        !isOver && h("a.button", { href: `#/matches/${match.id}/replay` }, "Look back"),
        playing && h("button.button", { onclick: () => this.#confirmResigning() }, "Resign"),
        moderateButton(this.feed),
      ),
    ];
  }

  #confirmResigning() {
    const resign = attempt(async () => {
      closeDialog();
      await this.feed.send("resign");
      this.pacer.skip();
    });
    openDialog("Resign?", () =>
      h(
        "div.form",
        h("p", "You leave the match for good, and rank below everyone who stays."),
        h(
          "div.buttons",
          h("button.button.primary", { onclick: resign }, "Yes, resign"),
          h("button.button", { onclick: closeDialog, autofocus: true }, "Play on"),
        ),
      ),
    );
  }
}
