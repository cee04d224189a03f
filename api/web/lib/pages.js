/** A list that the API gives page by page. */

export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";

/** @template T */
export class Pages {
  /** @type {T[]} */
  nodes = [];
  hasMore = true;
  /** @type {string | null} */
  #after = null;
  #load;
  #memory;

  /**
   * @param {(after: string | null) => Promise<{nodes: T[], pageInfo: {hasNextPage: boolean, endCursor: string}}>} load
   * @param {{length?: number}} [memory] Where it notes how much has been shown.
   */
  constructor(load, memory = {}) {
    this.#load = load;
    this.#memory = memory;
  }

  /** Loads the first page, or as much as was shown the last time. */
  async open() {
    const { length = 0 } = this.#memory;
    do await this.more();
    while (this.hasMore && this.nodes.length < length);
    return this;
  }

  async all() {
    while (this.hasMore) await this.more();
    return this.nodes;
  }

  async more() {
    const { nodes, pageInfo } = await this.#load(this.#after);
    this.nodes.push(...nodes);
    this.hasMore = pageInfo.hasNextPage;
    this.#after = pageInfo.endCursor;
    this.#memory.length = this.nodes.length;
    return this;
  }
}
