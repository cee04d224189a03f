/** Keeps the second click of a double click off whatever the first has brought under the finger. */

/** @type {Map<Element, {text: string | null, box: DOMRect}>} As they were at the first click. */
let controls = new Map();

const CONTROLS = "button, a";

/** @param {MouseEvent} event */
export function guardDoubleClick(event) {
  const control = /** @type {Element} */ (event.target).closest(CONTROLS);
  if (event.detail <= 1) {
    controls = new Map(
      [...document.querySelectorAll(CONTROLS)].map((each) => [
        each,
        { text: each.textContent, box: each.getBoundingClientRect() },
      ]),
    );
  } else if (control && !wasThere(control, event)) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/** @type {(control: Element, click: MouseEvent) => boolean} */
function wasThere(control, { clientX: x, clientY: y }) {
  const { text, box } = controls.get(control) ?? {};
  if (!box || text !== control.textContent) return false;
  return box.left - 1 <= x && x <= box.right + 1 && box.top - 1 <= y && y <= box.bottom + 1;
}
