/** What the browser remembers between visits. Where storage is blocked, it lasts for this one. */

const MOST_ENTRIES = 200;

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @type {<T>(name: string, fallback: T) => T} */
export const recall = (name, fallback) => {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(`ciub.${name}`) ?? "") ?? fallback;
  } catch {
    return fallback;
  }
};

/** @type {(name: string, value: unknown) => void} */
export function remember(name, value) {
  try {
    localStorage.setItem(`ciub.${name}`, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}

/** @type {(name: string, key: string) => any} One entry of a table, or undefined. */
export const recallEntry = (name, key) => new Map(recall(name, [])).get(key);

/** @type {(name: string, key: string, value: unknown) => void} Null deletes it. Old ones make room. */
export function rememberEntry(name, key, value) {
  const others = recall(name, /** @type {[string, unknown][]} */ ([])).filter(([k]) => k !== key);
  remember(name, [...others, ...(value === null ? [] : [[key, value]])].slice(-MOST_ENTRIES));
}
