/** The fields that every form for new matches has. */

import { duration } from "../lib/words.js";
import { segments } from "../shell/forms.js";

export const DAY = 86400;
const TURN_SECONDS = [60, 180, 600, DAY];

export const gameFields = () => [
  segments(
    "Length",
    "length",
    [
      ["SHORT", "Short"],
      ["NORMAL", "Normal"],
    ],
    "NORMAL",
  ),
  segments(
    "Rules",
    "rules",
    [
      ["STANDARD", "Standard"],
      ["DESIGNER", "Designer"],
    ],
    "STANDARD",
  ),
  segments(
    "Time for a turn",
    "turnSeconds",
    TURN_SECONDS.map((seconds) => [seconds, duration(seconds)]),
    600,
  ),
];

/** @param {Record<string, string>} values Those of `gameFields`, and of a checkbox `rated`. */
export const gameOptions = (values) => ({
  length: values.length,
  rules: values.rules,
  turnSeconds: Number(values.turnSeconds),
  rated: "rated" in values,
});
