/** Addresses live after the `#`, so they work under any path and stay out of servers' logs. */

import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { closeDialog } from "./dialog.js";
import { emptyState } from "./parts.js";

/** @type {Shown} */
const LOADING = { title: () => "", view: () => h("p.loading", { role: "status" }, "Shuffling…") };

/** @type {(message: string) => Shown} */
const failure = (message) => ({
  title: () => "Something went wrong",
  view: () =>
    emptyState(
      "That spell fizzled",
      message,
      h("a.button.primary", { href: "#/" }, "Back to the lobby"),
    ),
});

/** @param {string} path */
export function go(path) {
  location.hash = `/${path}`;
}

/** @param {string} path Changes the address, but neither the screen nor the history. */
export const setAddress = (path) => history.replaceState(null, "", `#/${path}`);

/** Loads the present screen afresh. */
export const reopen = () => dispatchEvent(new Event("hashchange"));

/** @param {string} path */
export const linkTo = (path) => new URL(`#/${path}`, location.href).href;

export class Router {
  screen = LOADING;
  path = "";
  visits = 0;
  #leaving = new AbortController();

  /**
   * @param {Promise<unknown>} ready What every screen needs first.
   * @param {[RegExp, (visit: Visit) => Promise<Shown>][]} routes
   */
  constructor(ready, routes) {
    this.ready = ready;
    this.routes = routes;
    addEventListener("hashchange", () => this.#open());
    this.#open();
  }

  async #open() {
    this.#leaving.abort();
    const leaving = new AbortController();
    this.#leaving = leaving;
    const { signal } = leaving;
    const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
    this.path = path.replace(/\/$/, "");
    this.visits += 1;
    closeDialog();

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
      show(await open({ params, search: new URLSearchParams(search), signal, fail }));
    } catch (error) {
      fail(error);
    }
  }
}
