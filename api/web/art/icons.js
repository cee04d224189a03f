import { h } from "../lib/dom.js";

const PATHS = {
  back: "m14 6-6 6 6 6",
  next: "m10 6 6 6-6 6",
  first: "M6 6v12m12-12-6 6 6 6",
  last: "M18 6v12M6 6l6 6-6 6",
  play: "M8 5v14l11-7z",
  pause: "M8 5v14m8-14v14",
  close: "m6 6 12 12M18 6 6 18",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: "M7 3h10M7 21h10M8 3c0 6 8 6 8 0m-8 18c0-5 4-6 4-9V7.5M16 21c0-5-4-6-4-9",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1m2 4a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  shield: "M12 3 5 6v5c0 5 3 8 7 10 4-2 7-5 7-10V6zm-3 9 2 2 4-4",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 20q1.5-5 7.5-5t7.5 5",
  hint: "M9.5 18h5M10 21h4M9 15c0-2-3-3-3-6.5a6 5.5 0 0 1 12 0c0 3.5-3 4.5-3 6.5z",
  plus: "M12 5v14M5 12h14",
  bolt: "M13 3 5 14h6l-1 7 9-11h-6z",
  crown: "M5 18 3.5 8 9 12l3-7 3 7 5.5-4L19 18z",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4.5v5m-6 5v5",
  again: "M19 14a7.5 7.5 0 1 1-1-6.5M19 3v5h-5",
};

/** @param {keyof typeof PATHS} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
