/** Figures and enum values as people read them. */

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @type {(value: string) => string} `LAST_ROUND` becomes `Last round`. */
export const titled = (value) =>
  value[0].toUpperCase() + value.slice(1).toLowerCase().replaceAll("_", " ");

/** @type {(items: string[]) => string} */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** @type {(share: number) => string} Only certainty is shown as 0% or 100%. */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share < 1 && share >= 0.995) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** @type {(rank: number) => string} For places at a table. */
export const ordinal = (rank) => `${rank}${["st", "nd", "rd"][rank - 1] ?? "th"}`;

/** @type {(seconds: number) => string} */
export function duration(seconds) {
  if (seconds > 23.5 * 3600) return counted(Math.round(seconds / 86400), "day");
  if (seconds >= 3600) return counted(Math.round(seconds / 3600), "hour");
  if (seconds >= 60) return `${Math.round(seconds / 6) / 10} min`;
  return `${seconds} s`;
}

/** @type {(seconds: number) => string} Rounded down, so that it never promises too much. */
export function countdown(seconds) {
  if (seconds >= 2 * 86400) return counted(Math.floor(seconds / 86400), "day");
  if (seconds >= 2 * 3600) return counted(Math.floor(seconds / 3600), "hour");
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @type {(time: string) => string} */
export const day = (time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @type {(time: string) => string} */
export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(rating: number) => string} With a true minus sign. */
export const decimal = (rating) => rating.toFixed(2).replace("-", "−");

/** @type {(time: string | null) => string} With the day, unless that is today. */
export function until(time) {
  const end = new Date(time ?? "");
  const isToday = end.toDateString() === new Date().toDateString();
  const date = isToday ? {} : /** @type {const} */ ({ month: "short", day: "numeric" });
  return `until ${end.toLocaleString(undefined, { ...date, hour: "numeric", minute: "2-digit" })}`;
}
