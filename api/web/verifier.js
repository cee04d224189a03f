/**
 * Checks a match's record as docs/record.md specifies it: the hash chain, the commitment, the
 * shuffles and every throw. It does not know the rules of play; `ciub verify` checks those too.
 * It needs only Web Crypto, so it runs in browsers and in Node.js 20 or later.
 *
 * @typedef {object} Verdict
 * @property {"VALID" | "UNFINISHED" | "INVALID" | "UNREADABLE"} outcome
 * @property {string} message Plain text. It can quote the record, so never treat it as HTML.
 * @property {number | null} badVersion The first bad event, if one is to blame.
 * @property {number} eventsChecked
 * @property {number} throwsChecked
 *
 * @typedef {{version: number, type: string, command: any, data: any, hash: string}} MatchEvent
 * @typedef {{events: number, throws: number}} Progress
 * @typedef {(purpose: string, outcomes: number) => Promise<number>} Draw
 */

/** @type {Record<string, string[]>} In dice order. */
const SIDES = {
  white: ["1", "2", "3", "4", "swap", "swap"],
  yellow: ["1", "1", "3", "3", "5", "5"],
  orange: ["2", "2", "2", "4", "4", "6"],
  pink: ["3", "4", "4", "5", "5", "6"],
  green: ["7", "reroll", "reroll", "trade", "trade", "skull"],
  purple: ["3", "4", "adjust", "adjust", "trade", "skull"],
  blue: ["1", "2", "swap", "reroll", "adjust", "skull"],
};
/** @type {Record<string, {cards: number[], dropped: Record<number, number[]>}>} Levels A, B, C. */
const DECKS = {
  NORMAL: { cards: [10, 11, 11], dropped: { 2: [4, 4, 4], 3: [2, 2, 2], 4: [0, 0, 0] } },
  SHORT: { cards: [10, 6, 6], dropped: { 2: [4, 2, 2], 3: [2, 1, 1], 4: [0, 0, 0] } },
};
const ENDINGS = ["match-finished.1", "match-cancelled.1"];
const KNOWN_TYPES = new Set(
  `match-created.1 player-joined.1 player-left.1 match-started.1 turn-started.1 phase-started.1
  marker-placed.1 card-removed.1 card-drawn.1 dice-rolled.1 dice-kept.1 die-swapped.1 die-rerolled.1
  die-adjusted.1 card-claimed.1 card-promoted.1 opus-magnum-won.1 bonus-die-taken.1 dice-returned.1
  die-traded.1 die-exchanged.1 turn-ended.1 player-resigned.1 player-timed-out.1 clock-restarted.1
  time-given.1 player-expelled.1 table-arranged.1 match-finished.1 match-cancelled.1`.split(/\s+/),
);

class Flaw extends Error {}
class Unreadable extends Error {}

/**
 * @param {any} record The parsed JSON.
 * @param {{commitment?: string | null, head?: string | null}} [pins] What a player saw during
 *   play. `head` is the hash of any event, and pins that event and all before it.
 * @returns {Promise<Verdict>}
 */
export async function verifyRecord(record, { commitment, head } = {}) {
  const progress = { events: 0, throws: 0 };
  /** @type {(outcome: Verdict["outcome"], message: string, badVersion?: number | null) => Verdict} */
  const verdict = (outcome, message, badVersion = null) => ({
    outcome,
    message: badVersion === null ? message : `event ${badVersion}: ${message}`,
    badVersion,
    eventsChecked: progress.events,
    throwsChecked: progress.throws,
  });

  if (!globalThis.crypto?.subtle) {
    return verdict("UNREADABLE", "browsers offer Web Crypto only over HTTPS or on localhost");
  }
  if (record?.format !== "ciub-record" || !Array.isArray(record.events)) {
    return verdict("UNREADABLE", "this is not a ciub record");
  }
  if (record.formatVersion !== 1) {
    return verdict("UNREADABLE", "this verifier reads only format version 1");
  }
  try {
    await checkEvents(record, commitment, progress);
  } catch (error) {
    const outcome = error instanceof Unreadable ? "UNREADABLE" : "INVALID";
    const known = error instanceof Flaw || error instanceof Unreadable;
    return verdict(outcome, known ? error.message : "it is malformed", progress.events + 1);
  }
  if (!headerAgrees(record)) {
    return verdict("INVALID", "the record's header disagrees with its events");
  }
  if (head != null && !record.events.some((/** @type {MatchEvent} */ e) => e.hash === tidy(head))) {
    return verdict("INVALID", "no event has the pinned hash");
  }
  const chain = `the chain of ${progress.events} events holds`;
  return record.fairness.seed === null
    ? verdict("UNFINISHED", `the match is unfinished: ${chain}, but the seed is still secret`)
    : verdict("VALID", `${chain}; the cards and all ${progress.throws} throws follow from the seed`);
}

/**
 * Throws at the first bad event, which is the one after `progress.events`.
 * @param {any} record
 * @param {string | null | undefined} commitment
 * @param {Progress} progress
 */
async function checkEvents(record, commitment, progress) {
  /** @type {MatchEvent[]} */
  const events = record.events;
  const created = events[0]?.data;
  const seed = await seedFor(created?.commitment, [ending(events)?.data?.seed, record.fairness?.seed]);
  const checkChance = seed && chanceChecker(seed, created, progress);
  let previous = null;
  let ended = false;

  for (const event of events) {
    const { hash, ...content } = event;
    if (event.version !== progress.events + 1) throw new Flaw("another event stands in its place");
    if (hash !== (await sha256(utf8(canonical({ ...content, previous }))))) {
      throw new Flaw("its hash does not follow from its content and the event before it");
    }
    if (!KNOWN_TYPES.has(event.type)) throw new Unreadable("its type is unknown to this verifier");
    if ((event.type === "match-created.1") !== (event.version === 1)) {
      throw new Flaw("a match begins with its creation, and has only one");
    }
    if (event.version === 1) checkCreation(created, commitment);
    if (ended) throw new Flaw("it follows the end of the match");
    ended = ENDINGS.includes(event.type);
    if (ended && !(await seedFor(created.commitment, [event.data.seed]))) {
      throw new Flaw("the seed that it reveals does not match the commitment of event 1");
    }
    await checkChance?.(event);
    previous = hash;
    progress.events += 1;
  }
  if (!events.length || (!ended && record.fairness?.seed != null)) {
    throw new Flaw("it is missing: the record is cut off");
  }
}

/** @type {(created: any, commitment: string | null | undefined) => void} */
function checkCreation(created, commitment) {
  if (created.chanceVersion !== 1) throw new Unreadable("its dice need a newer verifier");
  if (commitment != null && created.commitment !== tidy(commitment)) {
    throw new Flaw("the commitment is not the one that was pinned");
  }
}

/** @type {(record: any) => boolean} */
function headerAgrees({ matchId, options, fairness, events }) {
  const created = events[0].data;
  const started = events.find((/** @type {MatchEvent} */ e) => e.type === "match-started.1");
  const entropy = started?.data?.entropy ?? null;
  const seed = ending(events)?.data.seed ?? null;
  return (
    canonical([matchId, options, fairness]) ===
    canonical([created.matchId, created.options, { commitment: created.commitment, entropy, seed }])
  );
}

/**
 * A function to call with each event in turn. It compares the cards and faces with the seed's.
 * @param {Uint8Array<ArrayBuffer>} seed
 * @param {any} created
 * @param {Progress} progress
 * @returns {(event: MatchEvent) => Promise<void>}
 */
function chanceChecker(seed, { matchId, options }, progress) {
  /** @type {Draw} */
  let draw;
  /** @type {string[]} */
  let pile;
  /** @type {string[]} What the players gave, by seat. */
  const entropy = [];
  /** @type {string[] | undefined} The players that the seats are reserved for. */
  let reserved;
  /** @type {any} The last command, which caused the event at hand. */
  let cause;

  /** @type {(die: string, face: string) => Promise<void>} */
  async function checkThrow(die, face) {
    expect(die, face, SIDES[die.replace(/\d+$/, "")][await draw("die", 6)]);
    progress.throws += 1;
  }

  return async ({ type, command, data }) => {
    cause = command ?? cause;
    if (command?.name === "start") entropy[0] = command.entropy;
    if (type === "table-arranged.1") {
      reserved = data.players;
    } else if (type === "player-joined.1") {
      const seat = reserved?.indexOf(data.player) ?? entropy.length;
      if (seat < 0 || seat in entropy) throw new Flaw("no free seat is reserved for its player");
      entropy[seat] = (cause?.name === "pair" ? cause.entropy[seat] : cause?.entropy) ?? "";
    } else if (type === "player-left.1") {
      entropy.splice(data.seat, 1);
    } else if (type === "match-started.1") {
      if (pile) throw new Flaw("the match has already started");
      const players = entropy.length;
      const row = options.rules === "STANDARD" ? 5 : players + 1;
      if (canonical(data.entropy) !== canonical(entropy)) {
        throw new Flaw("its entropy is not what the players gave");
      }
      draw = await drawing(await hmac(await hmacKey(seed), [matchId, ...entropy].join("\n")));
      pile = await shuffledDeck(draw, options.length, players);
      expect("the bottom row", data.setup.bottomRow, pile.splice(0, row));
      expect("the top row", data.setup.topRow, pile.splice(0, row));
      expect("the pile's size", data.setup.pileSize, pile.length);
      expect("the starting seat", data.setup.startingSeat, await draw("start", players));
    } else if (type === "card-drawn.1") {
      expect("the card", data.card, pile.shift() ?? null);
    } else if (type === "die-rerolled.1") {
      await checkThrow(data.target, data.face);
    } else if (type === "dice-rolled.1") {
      let last = -1;
      for (const { die, face } of data.dice) {
        if (!(diceOrder(die) > last)) throw new Flaw("its dice are not in dice order");
        last = diceOrder(die);
        await checkThrow(die, face);
      }
    }
  };
}

/** @type {(draw: Draw, length: string, players: number) => Promise<string[]>} */
async function shuffledDeck(draw, length, players) {
  const deck = [];
  for (const [level, letter] of ["A", "B", "C"].entries()) {
    const cards = Array.from({ length: DECKS[length].cards[level] }, (_, n) => letter + (n + 1));
    for (let k = cards.length - 1; k > 0; k--) {
      const other = await draw("deck", k + 1);
      [cards[k], cards[other]] = [cards[other], cards[k]];
    }
    deck.push(...cards.slice(DECKS[length].dropped[players][level]));
  }
  return deck;
}

/** @type {(keyBytes: ArrayBuffer) => Promise<Draw>} */
async function drawing(keyBytes) {
  const key = await hmacKey(keyBytes);
  const counters = new Map();
  return async (purpose, outcomes) => {
    const index = counters.get(purpose) ?? 0;
    counters.set(purpose, index + 1);
    return Number(BigInt(`0x${hex(await hmac(key, `${purpose}:${index}`))}`) % BigInt(outcomes));
  };
}

/**
 * The bytes of the first candidate that opens the commitment.
 * @type {(commitment: unknown, candidates: unknown[]) => Promise<Uint8Array<ArrayBuffer> | null>}
 */
async function seedFor(commitment, candidates) {
  for (const text of candidates) {
    if (typeof text !== "string" || !/^[0-9a-f]{64}$/.test(text)) continue;
    const seed = Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    if ((await sha256(seed)) === commitment) return seed;
  }
  return null;
}

/** @type {(what: string, found: unknown, derived: unknown) => void} */
function expect(what, found, derived) {
  if (canonical(found) !== canonical(derived)) {
    throw new Flaw(`${what} is ${canonical(found)}, but the seed gives ${canonical(derived)}`);
  }
}

/**
 * RFC 8785.
 * @type {(value: any) => string}
 */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`).join(",")}}`;
}

/** @type {(events: MatchEvent[]) => MatchEvent | undefined} */
const ending = (events) => events.findLast((event) => ENDINGS.includes(event?.type));

/** @type {(die: string) => number} */
const diceOrder = (die) =>
  100 * Object.keys(SIDES).indexOf(die.replace(/\d+$/, "")) + Number(die.replace(/^\D+/, ""));

/** @type {(pin: string) => string} */
const tidy = (pin) => pin.trim().toLowerCase();

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
const utf8 = (text) => new TextEncoder().encode(text);

/** @type {(bytes: ArrayBuffer) => string} */
const hex = (bytes) =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(bytes: BufferSource) => Promise<string>} */
const sha256 = async (bytes) => hex(await crypto.subtle.digest("SHA-256", bytes));

/** @type {(bytes: BufferSource) => Promise<CryptoKey>} */
const hmacKey = (bytes) =>
  crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);

/** @type {(key: CryptoKey, text: string) => Promise<ArrayBuffer>} */
const hmac = (key, text) => crypto.subtle.sign("HMAC", key, utf8(text));
