/** A match in play, for its players and for those who watch. */

import { icon } from "../art/icons.js";
import { subscribe } from "../client/subscriptions.js";
import { moderateButton } from "../community/acts.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { duration, listed } from "../lib/words.js";
import { myDeparture } from "../mine/my-matches.js";
import { withdrawalAt } from "../mine/withdrawals.js";
import { closeDialog, isDialogOpen, openDialog } from "../shell/dialog.js";
import { showHelp } from "../shell/help.js";
import { asSentence, attempt, notify } from "../shell/notices.js";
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
import { guide } from "./guide.js";
import { Pacer } from "./pacer.js";
import { pointsChart } from "./points-chart.js";
import { Results } from "./results.js";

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
    addEventListener("keydown", (event) => this.#press(event), { signal });
    subscribe(
      {
        document: "subscription($id: ID!) { matchPresence(matchId: $id) { connectedSeats } }",
        variables: () => ({ id: feed.match.id }),
        next,
        poll: () => feed.ask("query($id: ID!) { match(id: $id) { connectedSeats } }").then(next),
        isOver: () => feed.isOver,
        isOnlyInView: true,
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

  /** @param {Board} real */
  view(real) {
    const { match, events, mySeat, isOver } = this.feed;
    const board = this.#turn.follow(real);
    const turn = this.isMyTurn ? this.#turn : null;
    const connected = isOver ? null : this.#connected;
    const absent = connected
      ? [...match.players.keys()].filter((seat) => seat !== mySeat && !connected.includes(seat))
      : [];
    const odds = turn ? this.advice.oddsAt(board) : undefined;
    // The odds rule out a few cards more.
    board.cardsInReach = board.cardsInReach.filter(({ code }) => odds?.get(code) !== 0);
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
      guide: guide(scene),
      controls: turn ? actions(turn, board) : this.#giveTimeButton(),
    });
  }

  get #isPlaying() {
    const { match, mySeat, isOver } = this.feed;
    return !isOver && mySeat !== null && !myDeparture(match);
  }

  /** @param {KeyboardEvent} event */
  #press({ key, ctrlKey, metaKey, target }) {
    if (!this.isMyTurn || isDialogOpen() || target instanceof HTMLInputElement) return;
    if (key === "Escape") this.#turn.cancel();
    else if (key === "z" && (ctrlKey || metaKey)) this.#turn.undo();
  }

  #giveTimeButton() {
    const { match, mySeat } = this.feed;
    const seat = match.board?.activeSeat ?? null;
    if (!this.#isPlaying || match.tournament || seat === null || seat === mySeat) return null;
    const { name, isBot } = match.players[seat];
    const give = attempt(async () => {
      await this.feed.send("giveTime");
      notify([h("bdi", name), ` has ${duration(match.turnSeconds)} more.`]);
    });
    return (
      !isBot &&
      h("button.button.quiet", { key: "time", onclick: give }, icon("clock"), "Give more time")
    );
  }

  #tip() {
    const { match, isOver } = this.feed;
    if (isOver) return null;
    const withdrawal = withdrawalAt(match);
    if (withdrawal.length) return h("div.tip.panel", withdrawal);
    return (
      myDeparture(match) === "TIMED_OUT" &&
      h(
        "p.tip.panel",
        { role: "alert", mounted: () => scrollTo(0, 0) },
        h("b", "You ran out of time, "),
        "and are out of this match. The others play on, and you can watch.",
      )
    );
  }

  #about() {
    const { match, mySeat, isOver } = this.feed;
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
        this.#isPlaying &&
          h("button.button", { onclick: () => this.#confirmResigning() }, "Resign"),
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
    openDialog(
      "Resign?",
      () =>
        h(
          "div.form",
          h("p", "You leave the match for good, and rank below everyone who stays."),
          h(
            "div.buttons",
            h("button.button.primary", { onclick: resign }, "Yes, resign"),
            h("button.button", { onclick: closeDialog, autofocus: true }, "Play on"),
          ),
        ),
      { isMoot: () => !this.#isPlaying },
    );
  }
}

/** @type {(name: Parameters<typeof icon>[0], words: string, onclick: (event: Event) => unknown) => View} */
const smallButton = (name, words, onclick) =>
  h("button.button.small.quiet.hint", { key: words, onclick }, icon(name), h("span", words));
