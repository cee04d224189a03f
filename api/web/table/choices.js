/**
 * Turns `legalMoves` into clicks. Each move is a short path of picks, such as the die that acts,
 * then its target, then a face. Whatever continues the picks so far can be clicked.
 */

/** @type {(move: Move, canClaim: boolean) => string[][]} */
function pathsOf(move, canClaim) {
  const { kind, card, promote, die, target, face, color, colors } = move;
  const action = `${kind} ${die}`;
  switch (kind) {
    case "MARK":
    case "REMOVE":
      return [[`card ${card}`, kind]];
    case "CLAIM":
      return [promote ? [`card ${card}`, `card ${promote}`] : [`card ${card}`]];
    case "BONUS":
      // Passing up a card takes one more click than taking the only thing on offer.
      if (!color) return [[kind]];
      return [canClaim ? [kind, `color ${color}`] : [`color ${color}`]];
    case "SWAP":
      return [[action, `color ${color}`]];
    case "REROLL":
      return [[action, `die ${target}`]];
    case "ADJUST":
      return [[action, `die ${target}`, `face ${face}`]];
    case "TRADE":
      return [colors, colors.toReversed()].map((pair) => [
        action,
        ...pair.map((each) => `color ${each}`),
      ]);
    case "EXCHANGE":
      return [[kind, `die ${die}`]];
    case "KEEP":
    case "RETURN":
      return []; // these take several dice at once: see `selectable`
    default:
      return [[kind]];
  }
}

export class Choices {
  /** @type {string[]} */
  picks = [];
  /** @type {Set<string>} The dice to keep or to return. */
  selected = new Set();

  /** From a big hand it is quicker to pick the dice that stay. */
  isPickingSurvivors = false;

  /** @param {Move[]} moves @param {number} mustGo How many dice have to be given back. */
  constructor(moves, mustGo) {
    this.moves = moves;
    this.mustGo = mustGo;
    const canClaim = this.has("CLAIM");
    this.paths = moves.flatMap((move) => pathsOf(move, canClaim).map((path) => ({ move, path })));
    const gathering = moves.filter(({ kind }) => kind === "KEEP" || kind === "RETURN");
    this.selectable = gathering.map(({ die }) => /** @type {string} */ (die));
  }

  /** @param {string} kind */
  has(kind) {
    return this.moves.some((move) => move.kind === kind);
  }

  /** The moves that the picks so far can still become, with their paths. */
  get open() {
    return this.paths.filter(({ path }) => this.picks.every((pick, n) => path[n] === pick));
  }

  /** @param {string} pick */
  offers(pick) {
    return this.open.some(({ path }) => path[this.picks.length] === pick);
  }

  /** @param {string} pick Whether a move can begin with it, whatever has been picked. */
  begins(pick) {
    return this.paths.some(({ path }) => path[0] === pick);
  }

  /** @param {string} sort Such as `color`. Gives the colours that can be picked next. */
  offered(sort) {
    const next = this.open.map(({ path }) => path[this.picks.length]?.split(" ") ?? []);
    return [...new Set(next.filter(([first]) => first === sort).map(([, value]) => value))];
  }

  /**
   * A pick that does not continue the path begins another; the first pick again takes it back.
   * @param {string} pick
   * @returns {Move | undefined} The move, once it is whole.
   */
  pick(pick) {
    if (this.offers(pick)) this.picks.push(pick);
    else this.picks = this.picks[0] === pick ? [] : [pick];
    const whole = this.open.find(({ path }) => path.length === this.picks.length);
    if (whole) this.picks = [];
    return whole?.move;
  }

  /** @param {string} die No more can be picked than have to go, or to stay. */
  canToggle(die) {
    if (this.selected.has(die)) return true;
    if (!this.selectable.includes(die)) return false;
    if (this.isPickingSurvivors) return this.selected.size < this.selectable.length - this.mustGo;
    return !this.mustGo || this.selected.size < this.mustGo;
  }

  /** @param {string} die */
  toggle(die) {
    if (!this.selected.delete(die)) this.selected.add(die);
  }

  clear() {
    if (this.picks.length) this.picks = [];
    else this.selected.clear();
  }
}
