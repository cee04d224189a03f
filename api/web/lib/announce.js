/** @param {string} text For screen readers: what others can see happening. */
export function announce(text) {
  const announcer = /** @type {HTMLElement} */ (document.getElementById("announcer"));
  announcer.append(Object.assign(document.createElement("p"), { textContent: text }));
  if (announcer.childElementCount > 5) announcer.firstElementChild?.remove();
}
