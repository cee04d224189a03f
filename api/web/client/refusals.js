/**
 * The page's own words for refusals whose messages are written for programmers, by their `reason`.
 * @type {Record<string, (parameters: Record<string, string>) => string>}
 */
export const OWN_WORDS = {
  "stale-version": () => "The table changed before your move arrived. Look again.",
  "card-is-marked": ({ card, seat }) => `${card} is reserved by seat ${seat}`,
  "card-already-marked": ({ card, seat }) => `${card} is already reserved by seat ${seat}`,
  "name-taken": ({ name }) => `the name “${name}” is taken`,
  "name-looks-alike": ({ name, other }) => `the name “${name}” looks too much like “${other}”`,
  "too-many-lobbies": ({ most }) => `you have ${most} open tables; start or close one first`,
  "wrong-players": () => "name two to four different players",
  "bot-cannot-accept": () => "to play one of the server’s bots, create a table and add it",
  "wrong-start": ({ days }) => `the start must lie in the next ${days} days`,
  "empty-range-of-ratings": () => "the least rating cannot be above the greatest",
  "too-many-tokens": ({ most }) => `you have ${most} tokens; revoke one under “Apps and tokens”`,
  "webhook-needs-topic": () => "choose what it should hear of",
};
