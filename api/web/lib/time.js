/**
 * Resolves after that long, or as soon as the signal is aborted.
 * @type {(milliseconds: number, signal?: AbortSignal) => Promise<void>}
 */
export const sleep = (milliseconds, signal) =>
  new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : milliseconds);
    signal?.addEventListener("abort", wake);
  });

/**
 * Jittered, so that the pages of a restarted server do not all come back at once.
 * @param {number} failures
 */
export const backoff = (failures) =>
  Math.min(250 * 2 ** failures, 4000) * (0.5 + Math.random() / 2);
