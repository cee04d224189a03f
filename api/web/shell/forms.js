/** Form controls. The browser holds what is typed, until the form is sent. */

import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { asSentence } from "./notices.js";

/**
 * Gives a view of a form, which shows the reason if `submit` throws.
 * @param {(values: Record<string, string>, form: HTMLFormElement) => Promise<unknown>} submit
 */
export function createForm(submit) {
  let complaint = "";
  let sending = false;

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (sending) return;
    sending = true;
    complaint = "";
    redraw();
    try {
      const form = /** @type {HTMLFormElement} */ (event.target);
      await submit(
        /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form))),
        form,
      );
    } catch (error) {
      complaint = asSentence(/** @type {Error} */ (error).message);
    }
    sending = false;
    redraw();
  }

  return (/** @type {string} */ verb, /** @type {Child[]} */ ...fields) =>
    h(
      "form.form",
      { key: verb, onsubmit },
      fields,
      complaint && h("p.complaint", { role: "alert" }, complaint),
      h("button.button.primary", { "aria-busy": sending || null }, verb),
    );
}

/** @type {(label: string, props: Props, hint?: string) => View} */
export const textField = (label, props, hint) =>
  h(
    "label.field",
    h("span", label),
    h("input", { type: "text", ...props }),
    hint && h("small", hint),
  );

/** @type {(label: string, name: string, autocomplete: string) => View} */
export const passwordField = (label, name, autocomplete) =>
  h(
    "div.with-button",
    textField(label, { type: "password", name, autocomplete, required: true }),
    h("button.button", { type: "button", "aria-pressed": false, onclick: showPassword }, "Show"),
  );

/** @param {any} event */
function showPassword({ currentTarget: button }) {
  const input = button.parentElement.querySelector("input");
  input.type = input.type === "password" ? "text" : "password";
  button.ariaPressed = input.type === "text";
}

/** @type {(label: string, name: string, checked?: boolean, changed?: (on: boolean) => void) => View} */
export function checkbox(label, name, checked = false, changed = undefined) {
  const onchange = (/** @type {any} */ { target }) => changed?.(target.checked);
  return h(
    "label.check",
    h("input", { type: "checkbox", name, ".checked": checked, onchange }),
    label,
  );
}

/**
 * Radio buttons that look like one switch.
 * @param {string} legend
 * @param {string} name
 * @param {[string | number, string][]} options Values and labels.
 * @param {string | number} chosen
 * @param {(value: string) => void} [changed]
 */
export const segments = (legend, name, options, chosen, changed) =>
  h(
    "fieldset.field",
    h("legend", legend),
    h(
      "div.segments",
      options.map(([value, label]) =>
        h(
          "label",
          h("input", {
            type: "radio",
            name,
            value,
            ".checked": String(value) === String(chosen),
            onchange: () => changed?.(String(value)),
          }),
          h("span", label),
        ),
      ),
    ),
  );
