/** What the page asks the API about a match. */

export const PLAYER = "id name isBot isDeleted";

export const MESSAGE = `id at text author { ${PLAYER} }`;

const DIE = "{ code color status face }";
const CARD = "card { code }";

export const BOARD = `{
  version turn activeSeat phase deadline isLastTurn pileSize opusMagnumSeat diceToReturn
  topRow { ${CARD} markedBy }
  bottomRow { ${CARD} markedBy }
  supply { color count }
  seats { number points hasLeft departure dice ${DIE} cards { code } }
  legalMoves { notation isChance kind card promote die target face color colors }
  cardsInReach { code }
  cardsShowing { ${CARD} dice }
}`;

export const SUMMARY = `
  id title status rules length maxPlayers rated turnSeconds createdAt endedAt private
  players { ${PLAYER} }
`;

const STATE = `
  ${SUMMARY} version serverTime startedAt closesAt cancelReason autoStart rematchOf { id }
  organizer { ${PLAYER} } reservedFor { ${PLAYER} } tournament { id } round
  declinedBy { ${PLAYER} }
  standings { seat rank points dice }
`;

export const OWN_MATCH = `${STATE} isVoid board { turn activeSeat deadline seats { hasLeft departure } }`;

export const MATCH = `{ ${STATE} finishReason fairness { commitment head seed } board ${BOARD} }`;

export const EVENT = `{
  type: __typename version move description
  ... on TurnStarted { seat turn }
  ... on PlayerResigned { seat }
  ... on PlayerTimedOut { seat }
  ... on PlayerExpelled { seat }
  ... on MarkerPlaced { seat ${CARD} }
  ... on CardRemoved { seat ${CARD} }
  ... on CardDrawn { seat ${CARD} }
  ... on CardPromoted { seat ${CARD} }
  ... on CardClaimed { seat ${CARD} points }
  ... on OpusMagnumWon { seat ${CARD} points }
  ... on DiceRolled { seat dice ${DIE} }
  ... on DiceKept { seat dice ${DIE} cause }
  ... on DiceReturned { seat dice ${DIE} }
  ... on DieSwapped { seat given ${DIE} taken ${DIE} }
  ... on DieExchanged { seat given ${DIE} taken ${DIE} }
  ... on DieTraded { seat given ${DIE} takenDice ${DIE} }
  ... on DieRerolled { seat die ${DIE} target ${DIE} }
  ... on DieAdjusted { seat die ${DIE} target ${DIE} }
  ... on BonusDieTaken { seat bonusDie ${DIE} }
}`;
