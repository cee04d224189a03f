/** Addresses live after the `#`, so they work under any path and stay out of servers' logs. */

import { sessionEvents } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { dismissDialog } from "./dialog.js";
import { asSentence } from "./notices.js";
import { emptyState } from "./parts.js";

const ENTRIES_REMEMBERED = 100;

/** @type {Shown} */
const LOADING = { title: () => "", view: () => h("p.loading", { role: "status" }, "Shuffling…") };

/** @type {(message: string) => Shown} */
const failure = (message) => ({
  title: () => "Something went wrong",
  view: () =>
    emptyState(
      "That spell fizzled",
      asSentence(message),
      h("a.button.primary", { href: "#/" }, "Back to the lobby"),
    ),
});

/** @type {(path: string, options?: {replace?: boolean}) => void} */
export const go = (path, { replace = false } = {}) =>
  location[replace ? "replace" : "assign"](linkTo(path));

/** @param {string} path Changes the address, but neither the screen nor the history. */
export const setAddress = (path) => history.replaceState(history.state, "", `#/${path}`);

/** Loads the present screen afresh. */
export const reopen = () => dispatchEvent(new Event("hashchange"));

/** @param {string} path */
export const linkTo = (path) => new URL(`#/${path}`, location.href).href;

export const currentPath = () =>
  location.hash.replace(/^#\/?/, "").split("?")[0].replace(/\/$/, "");

export const currentSearch = () => new URLSearchParams(location.hash.replace(/^[^?]*/, ""));

export class Router {
  screen = LOADING;
  path = "";
  visits = 0;
  #leaving = new AbortController();
  /** @type {Map<number, {scrolled: number, memory: Props}>} By entry of the browser's history. */
  #places = new Map();
  #place = { scrolled: 0, memory: {} };

  /**
   * @param {Promise<unknown>} ready What every screen needs first.
   * @param {[RegExp, (visit: Visit) => Promise<Shown>][]} routes
   */
  constructor(ready, routes) {
    this.ready = ready;
    this.routes = routes;
    history.scrollRestoration = "manual"; // the browser would try before the screen has loaded
    addEventListener("hashchange", () => this.#open());
    // What a screen shows depends on who is looking.
    sessionEvents.addEventListener("change", () => this.#open());
    this.#open();
  }

  async #open() {
    this.#leaving.abort();
    const leaving = new AbortController();
    this.#leaving = leaving;
    const { signal } = leaving;
    const { scrolled, memory } = this.#changePlace();
    this.path = currentPath();
    this.visits += 1;
    dismissDialog();

    const show = (/** @type {Shown} */ screen) => {
      if (!signal.aborted) this.screen = screen;
      redraw();
    };
    const fail = (/** @type {unknown} */ error) => {
      show(failure(/** @type {Error} */ (error).message));
      leaving.abort();
    };
    show(LOADING);
    try {
      await this.ready;
      const [pattern, open] = this.routes.find(([each]) => each.test(this.path)) ?? [];
      if (!pattern || !open) throw new Error("There is nothing at this address.");
      const params = pattern.exec(this.path)?.slice(1) ?? [];
      const search = currentSearch();
      signal.throwIfAborted();
      show(await open({ params, search, memory, signal, fail }));
      if (scrolled) queueMicrotask(() => signal.aborted || scrollTo(0, scrolled));
    } catch (error) {
      fail(error);
    }
  }

  /** Notes how far the last screen was scrolled, and gives what is known of the next. */
  #changePlace() {
    if (this.screen !== LOADING) this.#place.scrolled = scrollY;
    if (!history.state) history.replaceState(Math.random(), "");
    this.#place = this.#places.get(history.state) ?? { scrolled: 0, memory: {} };
    this.#places.set(history.state, this.#place);
    if (this.#places.size > ENTRIES_REMEMBERED) this.#places.delete([...this.#places.keys()][0]);
    return this.#place;
  }
}
