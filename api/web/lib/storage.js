/** What the browser remembers between visits. Where storage is blocked, it lasts for this one. */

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
