/** One modal dialog at a time. */

import { icon } from "../art/icons.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { createForm } from "./forms.js";

/**
 * @typedef {object} Manner
 * @property {boolean} [isFirm] Only its own buttons close it, since what it shows would be lost.
 * @property {() => boolean} [isMoot] It closes by itself once this holds.
 */

/** @type {{key: number, title: () => string, view: () => Child, closed: () => void} & Manner | null} */
let current = null;
let opened = 0;

/**
 * @param {string | (() => string)} title
 * @param {() => Child} view
 * @param {Manner} [manner]
 * @returns {Promise<void>} Resolves when it closes.
 */
export function openDialog(title, view, manner = {}) {
  closeDialog();
  return new Promise((closed) => {
    current = {
      key: ++opened,
      title: typeof title === "string" ? () => title : title,
      view,
      closed,
      ...manner,
    };
    redraw();
  });
}

/**
 * A dialog that is one form. It closes once `submit` has succeeded.
 * @param {string} title
 * @param {string} verb
 * @param {Child[] | (() => Child[])} fields A function, if they may change while it is open.
 * @param {(values: Record<string, string>) => Promise<unknown>} submit
 */
export function openForm(title, verb, fields, submit) {
  const form = createForm(async (values) => {
    const key = opened;
    await submit(values);
    if (opened === key) closeDialog();
  });
  return openDialog(title, () => form(verb, typeof fields === "function" ? fields() : fields));
}

export function closeDialog() {
  document.querySelector("dialog")?.close(); // gives the focus back to where it was
  current?.closed();
  current = null;
  redraw();
}

/** Closes it in passing, unless it is firm. */
export function dismissDialog() {
  if (!current?.isFirm) closeDialog();
}

/** How many have been opened so far. */
export const dialogCount = () => opened;

export const isDialogOpen = () => current !== null;

/** @param {Child} notices A dialog lies over all else, so it has to hold them. */
export function dialog(notices) {
  if (current?.isMoot?.()) closeDialog();
  if (!current) return null;
  const { key, title, view, isFirm } = current;
  /** @param {any} event A browser may close a dialog whatever the page asks, as on Android's Back. */
  function onclose({ target }) {
    if (current?.key !== key) return;
    if (isFirm) target.showModal();
    else closeDialog();
  }
  return h(
    "dialog.panel",
    {
      key,
      "aria-labelledby": "dialog-title",
      closedby: isFirm ? "none" : "any",
      mounted: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
      onclose,
    },
    h(
      "header",
      h("h2", { id: "dialog-title" }, title()),
      !isFirm &&
        h(
          "button.button.icon-only.quiet",
          { "aria-label": "Close", onclick: closeDialog },
          icon("close"),
        ),
    ),
    view(),
    notices,
  );
}

addEventListener("beforeunload", (event) => current?.isFirm && event.preventDefault());
