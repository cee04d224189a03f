/** The chat of a table, for those who sit at it. That of a rematch goes on from the match before. */

import { command } from "../client/http.js";
import { isMe } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { playedBefore } from "../match/rematch.js";
import { asSentence } from "../shell/notices.js";
import { conversationAt, hasCompany, takesMessages } from "./conversation.js";
import { askForReport } from "./relations.js";

/** @type {Map<string, string>} What is typed and not yet sent, by match. */
const drafts = new Map();

export class Chat {
  /** Whether it has the log's place at the table. In a waiting room it is always shown. */
  isChosen = false;
  /** @type {{match: OwnMatch, conversation: Conversation} | null} */
  #earlier = null;
  /** @type {{conversation: Conversation, end: AbortController} | null} */
  #own = null;
  #complaint = "";
  #sending = Promise.resolve();
  #hasFocus = false;
  #mustScroll = false;
  #isOnScreen = false;
  #observer = new IntersectionObserver(
    (entries) => {
      this.#isOnScreen =
        entries.findLast(({ target }) => target.isConnected)?.isIntersecting ?? false;
      this.#noteReading();
    },
    { threshold: 0.6 },
  );

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
    const { signal, search } = feed.visit;
    const { id, rematchOf } = feed.match;
    const carried = rematchOf && drafts.get(rematchOf.id);
    if (carried && drafts.delete(rematchOf.id)) drafts.set(id, carried);
    if (search.has("chat")) this.show();
    feed.addEventListener("change", () => this.#followIfSeated());
    document.addEventListener("visibilitychange", () => this.#noteReading(), { signal });
    signal.addEventListener("abort", () => this.#observer.disconnect());
    this.#followIfSeated();
  }

  /** Finds the match that a rematch follows on. */
  async load() {
    const match = await playedBefore(this.feed);
    if (match && hasCompany(match))
      this.#earlier = { match, conversation: this.#join(match.id, this.feed.visit.signal) };
  }

  get isAvailable() {
    return this.#conversations.length > 0;
  }

  get unread() {
    return this.#conversations.flatMap(({ unread }) => unread).length;
  }

  /** @param {string} matchId */
  has(matchId) {
    return this.#conversations.some((each) => each.matchId === matchId);
  }

  /** @param {boolean} isChosen */
  choose(isChosen) {
    this.isChosen = isChosen;
    this.#isOnScreen &&= isChosen;
    this.#hasFocus = false;
    redraw();
  }

  show() {
    const shown = document.querySelector(".chat");
    shown?.scrollIntoView({ block: "center" });
    this.#mustScroll = !shown;
    this.choose(true);
  }

  /** For a screen that has no log. */
  panel() {
    return this.isAvailable && h("section.log.panel", h("h2.panel-title", "Chat"), this.view());
  }

  view() {
    const messages = this.#conversations.flatMap((each) => each.messages);
    messages.sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
    const line = (/** @type {Message} */ message) =>
      messageLine(
        message,
        !isMe(message.author) &&
          h("button.link", { onclick: () => askForReport(message.author, { message }) }, "Report"),
      );
    return h(
      "div.chat",
      { mounted: (/** @type {HTMLElement} */ chat) => this.#mount(chat) },
      h(
        "div.log-window",
        { tabindex: 0, role: "log", "aria-label": "Messages" },
        messages.length
          ? h("ul.messages", messages.map(line))
          : h("p.aside", "Only the players at this table can read this."),
      ),
      h(
        "form.form",
        { onsubmit: (/** @type {SubmitEvent} */ event) => this.#submit(event) },
        h(
          "label.field",
          h("span.unseen", "Message"),
          h("input", {
            type: "text",
            required: true,
            maxlength: 500,
            autocomplete: "off",
            oninput: (/** @type {any} */ { target }) =>
              drafts.set(this.feed.match.id, target.value),
          }),
        ),
        this.#complaint && h("p.complaint", { role: "alert" }, this.#complaint),
        h("button.button.primary", "Send"),
      ),
    );
  }

  get #conversations() {
    return [this.#earlier, this.#own].flatMap((each) => each?.conversation ?? []);
  }

  /** @param {HTMLElement} chat */
  #mount(chat) {
    const input = /** @type {HTMLInputElement} */ (chat.querySelector("input"));
    input.value = drafts.get(this.feed.match.id) ?? "";
    this.#observer.disconnect();
    this.#observer.observe(chat);
    // Only once the whole screen is drawn, and has been scrolled to its top.
    queueMicrotask(() => {
      if (this.#hasFocus) input.focus({ preventScroll: true });
      if (this.#mustScroll) chat.scrollIntoView({ block: "center" });
      this.#hasFocus = this.#mustScroll = false;
    });
  }

  /** @param {SubmitEvent} event The line is free at once, and messages go in the order written. */
  #submit(event) {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const { id, startedAt } = this.feed.match;
    const text = drafts.get(id) ?? "";
    // Until a rematch starts, not everyone sits at its table.
    const earlier = this.#earlier?.match;
    const matchId = earlier && !startedAt && takesMessages(earlier) ? earlier.id : id;
    this.#type("", form);
    this.#complaint = "";
    redraw();
    this.#sending = this.#sending
      .then(() => command("sendMessage", { matchId, text }, ""))
      .catch((error) => {
        this.#complaint = asSentence(error.message);
        this.#type([text, drafts.get(id)].filter(Boolean).join(" "), form);
        redraw();
      });
  }

  /** @type {(text: string, form: HTMLFormElement) => void} */
  #type(text, form) {
    drafts.set(this.feed.match.id, text);
    /** @type {HTMLInputElement} */ (form.querySelector("input")).value = text;
  }

  #followIfSeated() {
    const { match, visit } = this.feed;
    // The table is about to take the place of a waiting room in which the player is writing.
    if (!document.querySelector(".table") && match.startedAt) {
      this.#hasFocus ||= Boolean(document.activeElement?.closest(".chat"));
      this.isChosen ||= this.#hasFocus || Boolean(drafts.get(match.id));
    }
    if (hasCompany(match) === Boolean(this.#own)) return;
    this.#own?.end.abort();
    const end = new AbortController();
    const signal = AbortSignal.any([end.signal, visit.signal]);
    this.#own = hasCompany(match) ? { conversation: this.#join(match.id, signal), end } : null;
  }

  /** @type {(matchId: string, signal: AbortSignal) => Conversation} */
  #join(matchId, signal) {
    const conversation = conversationAt(matchId, signal);
    conversation.addEventListener("change", () => this.#noteReading(), { signal });
    return conversation;
  }

  #noteReading() {
    if (this.#isOnScreen && !document.hidden)
      for (const each of this.#conversations) each.markRead();
  }
}

/** @type {(message: Message, ending: Child) => View} */
export const messageLine = ({ id, author, text }, ending) =>
  h("li", { key: id }, h("b", h("bdi", author.name)), " ", h("bdi", text), " ", ending);
