/** A match in play, for its players and for those who watch. */

import { icon } from "../art/icons.js";
import { subscribe } from "../client/subscriptions.js";
import { moderateButton } from "../community/acts.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { listed } from "../lib/words.js";
import { withdrawalAt } from "../mine/withdrawals.js";
import { closeDialog, isDialogOpen, openDialog } from "../shell/dialog.js";
import { showHelp } from "../shell/help.js";
import { asSentence, attempt } from "../shell/notices.js";
import { terms } from "../shell/parts.js";
import { prefer, preferences } from "../shell/preferences.js";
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
import { pointsChart } from "./points-chart.js";
import { Results } from "./results.js";

const OPENING_TURNS = 4;

export class LiveTable {
  /** @type {number[] | null} */
  #connected = null;
  /** @type {Results | null} */
  #results = null;
  #turn;

  /** @param {Feed} feed @param {Chat} chat */
  constructor(feed, chat) {
    this.feed = feed;
    this.chat = chat;
    this.#turn = new Turn(feed);
    this.pacer = new Pacer(feed);
    this.advice = new Advice(feed);
    if (feed.isOver) return;
    const { signal } = feed.visit;
    const next = (/** @type {{connectedSeats: number[]}} */ { connectedSeats }) => {
      this.#connected = connectedSeats;
      redraw();
    };
    addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && !isDialogOpen() && this.#turn.cancel(),
      { signal },
    );
    subscribe(
      {
        document: "subscription($id: ID!) { matchPresence(matchId: $id) { connectedSeats } }",
        variables: () => ({ id: feed.match.id }),
        next,
        poll: () => feed.ask("query($id: ID!) { match(id: $id) { connectedSeats } }").then(next),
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
    const { note, pointed, advised } = turn ? this.#remark(turn, board) : { note: null };
    const scene = {
      match,
      board,
      events,
      mySeat,
      turn,
      odds,
      absent,
      pointed,
      advised,
      chat,
      thrown: pacer.thrown,
    };
    if (isOver && !this.pacer.isBehind) this.#results ??= new Results(this.feed);
    return table(scene, {
      heading: match.title ?? listed(match.players.map(({ name }) => name)),
      centre: this.#results?.view() ?? [rows(scene), this.#desk(scene, note)],
      chart: this.#results && h("div.panel.chart-panel", pointsChart(this.feed)),
      tip: this.#tip(),
      aside: this.#about(),
    });
  }

  /** @type {(turn: Turn, board: Board) => {note: Child, pointed?: string[], advised?: string[]}} */
  #remark(turn, board) {
    if (turn.complaint) {
      const { text, pointed } = plainRefusal(turn.complaint, board, this.feed.match.players);
      return { note: h("span.complaint", asSentence(text)), pointed };
    }
    const hint = this.advice.hintAt(board);
    return { note: hint && h("span.advice", hint.text), advised: hint?.advised };
  }

  /** @type {(scene: Scene, note: Child) => View} */
  #desk(scene, note) {
    const { match, board, turn } = scene;
    const askForHint = attempt(() => this.advice.askForHint(board));
    const isWatchingAMove = !turn && this.pacer.isBehind && board.activeSeat !== this.feed.mySeat;
    return desk(scene, {
      note,
      // Skipping ahead is up here, since the moves' buttons come in the moment after it.
      clock: [
        isWatchingAMove && smallButton("last", "Skip ahead", () => this.pacer.skip()),
        turn && this.advice.isAvailable && smallButton("hint", "Hint", askForHint),
        match.board?.turn === board.turn && clock(match),
      ],
      controls: turn && actions(turn, board),
    });
  }

  #tip() {
    const { match, mySeat, isOver } = this.feed;
    const withdrawal = isOver ? [] : withdrawalAt(match);
    if (withdrawal.length) return h("div.tip.panel", withdrawal);
    const isNewcomer =
      !isOver &&
      mySeat !== null &&
      !match.rated &&
      match.players.length === 2 &&
      (match.board?.turn ?? 0) <= OPENING_TURNS;
    return (
      isNewcomer &&
      preferences.tip &&
      h(
        "p.tip.panel",
        h("b", "New here? "),
        "Collect in your tray what a bottom-row card shows; its percentage is your chance. A miss earns you another die, and coloured dice reach higher numbers. ",
        h("button.link", { onclick: () => prefer({ tip: false }) }, "Hide this"),
      )
    );
  }

  #about() {
    const { match, mySeat, isOver } = this.feed;
    const playing = !isOver && mySeat !== null && !match.board?.seats[mySeat].hasLeft;
    const { title } = match;
    return [
      h(
        "p.aside.terms",
        title && h("b", h("bdi", title)),
        match.tournament &&
          h(
            "b",
            h(
              "a",
              { href: `#/tournaments/${match.tournament.id}` },
              `Tournament, round ${match.round}`,
            ),
          ),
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

/** @type {(name: Parameters<typeof icon>[0], words: string, onclick: (event: Event) => unknown) => View} */
const smallButton = (name, words, onclick) =>
  h("button.button.small.quiet.hint", { key: words, onclick }, icon(name), h("span", words));
