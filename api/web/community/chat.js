/** The chat of a table, for those who sit at it. */

import { command } from "../client/http.js";
import { serverNow } from "../client/server-time.js";
import { me } from "../client/session.js";
import { subscribe } from "../client/subscriptions.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { MESSAGE } from "../match/fields.js";
import { createForm } from "../shell/forms.js";
import { notify } from "../shell/notices.js";
import { askForReport } from "./relations.js";

export class Chat {
  /** @type {Message[]} */
  #messages = [];
  unread = 0;
  /** Whether it has the log's place at the table. In a waiting room it is always shown. */
  isChosen = false;
  /** @type {AbortController | null} */
  #following = null;
  #form = createForm(async ({ text }, form) => {
    await command("sendMessage", { matchId: this.feed.match.id, text }, "");
    if (new FormData(form).get("text") === text) form.reset();
  });

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
    this.openedAt = serverNow();
    feed.addEventListener("change", () => this.#followIfSeated());
    this.#followIfSeated();
  }

  /** Whether the viewer sits here, and has someone to talk to. */
  get isAvailable() {
    const { match, mySeat } = this.feed;
    return mySeat !== null && match.players.some(({ isBot }, seat) => seat !== mySeat && !isBot);
  }

  /** @param {boolean} isChosen */
  choose(isChosen) {
    this.isChosen = isChosen;
    this.unread = 0;
    redraw();
  }

  view() {
    const line = (/** @type {Message} */ message) =>
      messageLine(
        message,
        message.author.id !== me()?.id &&
          h("button.link", { onclick: () => this.#report(message) }, "Report"),
      );
    return h(
      "div.chat",
      h(
        "div.log-window",
        { tabindex: 0, role: "log", "aria-label": "Messages" },
        this.#messages.length
          ? h("ul.messages", this.#messages.map(line))
          : h("p.aside", "Only the players at this table can read this."),
      ),
      this.#form(
        "Send",
        h(
          "label.field",
          h("span.unseen", "Message"),
          h("input", {
            type: "text",
            name: "text",
            required: true,
            maxlength: 500,
            autocomplete: "off",
          }),
        ),
      ),
    );
  }

  #followIfSeated() {
    if (this.isAvailable === Boolean(this.#following)) return;
    this.#following?.abort();
    this.#following = this.isAvailable ? new AbortController() : null;
    if (!this.#following) return;
    subscribe(
      {
        document: `subscription($id: ID!, $after: String) {
          matchMessages(matchId: $id, after: $after) { ${MESSAGE} cursor }
        }`,
        variables: () => ({ id: this.feed.match.id, after: this.#messages.at(-1)?.cursor }),
        next: (message) => this.#take(message),
        failed: () => {}, // the seat is gone, and the chat with it
      },
      AbortSignal.any([this.#following.signal, this.feed.visit.signal]),
    );
  }

  /** @param {Message} message */
  #take(message) {
    this.#messages.push(message);
    const isNews = message.author.id !== me()?.id && Date.parse(message.at) > this.openedAt;
    if (isNews && this.feed.match.startedAt && !this.isChosen) {
      this.unread += 1;
      notify([h("bdi", message.author.name), " wrote in the chat."]);
    }
    redraw();
  }

  /** @param {Message} message */
  #report(message) {
    const blocked = () => {
      this.#messages = this.#messages.filter(({ author }) => author.id !== message.author.id);
    };
    askForReport(message.author, { message, blocked });
  }
}

/** @type {(message: Message, ending: Child) => View} */
export const messageLine = ({ id, author, text }, ending) =>
  h("li", { key: id }, h("b", h("bdi", author.name)), " ", h("bdi", text), " ", ending);
