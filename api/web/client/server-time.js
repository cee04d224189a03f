/** The server's time, whatever this computer's clock says. */

let offset = 0;

export const serverNow = () => Date.now() + offset;

/** @param {{serverTime: string}} match One that has just come. */
export function setClockBy({ serverTime }) {
  offset = Date.parse(serverTime) - Date.now();
}
