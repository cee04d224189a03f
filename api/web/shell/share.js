import { h } from "../lib/dom.js";
import { openDialog } from "./dialog.js";
import { textField } from "./forms.js";
import { notify } from "./notices.js";

/** @type {(label: string, link: string) => View} */
export const linkField = (label, link) =>
  textField(label, {
    ".value": link,
    readonly: true,
    onfocus: (/** @type {any} */ { target }) => target.select(),
  });

/** @param {string} link Without a clipboard, as on plain HTTP, it is shown to be copied. */
export async function copyLink(link) {
  try {
    await navigator.clipboard.writeText(link);
    notify("The link is copied.");
  } catch {
    openDialog("Copy this link", () => h("div.form", linkField("Link", link)));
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
