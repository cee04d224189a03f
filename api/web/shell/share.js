import { h } from "../lib/dom.js";
import { closeDialog, openDialog } from "./dialog.js";
import { notify } from "./notices.js";

/** @type {(label: string, text: string) => View} A link, a code or a token, with a button to copy it. */
export function copyField(label, text) {
  /** @param {any} event */
  function copy({ currentTarget: button }) {
    button.parentElement.querySelector("textarea").select();
    // Over plain HTTP there is no `navigator.clipboard`, and only the older command works.
    const isCopied = document.execCommand("copy");
    notify(isCopied ? "Copied." : "It is selected: copy it by hand.");
  }
  const select = (/** @type {any} */ { target }) => target.select();
  return h(
    "div.with-button",
    h(
      "label.field",
      h("span", label),
      h("textarea", { ".value": text, readonly: true, onfocus: select }),
    ),
    h("button.button", { type: "button", onclick: copy }, "Copy"),
  );
}

/** @param {string} link Without a clipboard, as on plain HTTP, it is shown to be copied. */
export async function copyLink(link) {
  try {
    await navigator.clipboard.writeText(link);
    notify("The link is copied.");
  } catch {
    openDialog("Copy this link", () => h("div.form", copyField("Link", link)));
  }
}

/** @type {(name: string, text: string, type?: string) => void} */
export function saveFile(name, text, type = "text/plain") {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** @type {(title: string, content: Child) => void} What is shown only once. No slip closes it. */
export function showSecret(title, content) {
  const done = h("button.button.primary", { onclick: closeDialog }, "I have kept it");
  openDialog(title, () => h("div.form", content, done), { isFirm: true });
}
