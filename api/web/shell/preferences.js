import { redraw } from "../lib/redraw.js";
import { recall, remember } from "../lib/storage.js";

export const preferences = {
  /** "light", "dark", or nothing to follow the system. */
  theme: "",
  /** A factor on how long other players' moves stay on view. */
  pace: 1,
  odds: true,
  /** Whether the guide speaks. */
  tip: true,
  /** Whether the browser gets push messages. */
  notifications: false,
  botLevel: "EASY",
  ...recall("preferences", {}),
};

/** @param {Partial<typeof preferences>} changes */
export function prefer(changes) {
  remember("preferences", Object.assign(preferences, changes));
  redraw();
}
