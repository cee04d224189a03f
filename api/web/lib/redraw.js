/** Whatever changes state calls `redraw`, and the whole page is described again, once. */

let draw = () => {};
let due = false;
let gliding = false;

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
  redraw();
}

export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    const before = gliding ? places() : null;
    due = gliding = false;
    draw();
    if (before) glideFrom(before);
  });
}

/** A redraw in which every piece with a `data-piece` name slides from where it lay. */
export function redrawGliding() {
  gliding = !document.hidden && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  redraw();
}

function places() {
  const pieces = [...document.querySelectorAll("[data-piece]")];
  return new Map(
    pieces.map((piece) => [
      piece.getAttribute("data-piece"),
      { piece, box: piece.getBoundingClientRect() },
    ]),
  );
}

/** @param {ReturnType<typeof places>} before */
function glideFrom(before) {
  const timing = { duration: 320, easing: "cubic-bezier(.2, .8, .2, 1)" };
  for (const [name, { piece, box }] of places()) {
    const from = before.get(name)?.box;
    if (!from) piece.animate({ opacity: [0, 1], scale: [0.8, 1] }, timing);
    else if (from.x !== box.x || from.y !== box.y) {
      piece.animate({ translate: [`${from.x - box.x}px ${from.y - box.y}px`, "0 0"] }, timing);
    }
  }
}
