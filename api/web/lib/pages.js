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

  /** @param {(after: string | null) => Promise<{nodes: T[], pageInfo: {hasNextPage: boolean, endCursor: string}}>} load */
  constructor(load) {
    this.#load = load;
  }

  async more() {
    const { nodes, pageInfo } = await this.#load(this.#after);
    this.nodes.push(...nodes);
    this.hasMore = pageInfo.hasNextPage;
    this.#after = pageInfo.endCursor;
    return this;
  }
}
