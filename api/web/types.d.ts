// The shapes that the modules' JSDoc refers to. Only the type checker reads this file.

type View = import("./lib/dom.js").View;
type Turn = import("./table/turn.js").Turn;
type Feed = import("./match/feed.js").Feed;
type Chat = import("./community/chat.js").Chat;
type Conversation = import("./community/conversation.js").Conversation;
type Child = View | string | number | boolean | null | undefined | Child[];
// biome-ignore lint/suspicious/noExplicitAny: attributes, handlers and styles share one object
type Props = Record<string, any>;

interface Subscription {
  /** With one field. */
  document: string;
  /** Asked again at each reconnection, to say where to resume. */
  variables?(): object;
  /** Called at the start, and at each reconnection. */
  started?(): void;
  next(value: Props[string]): void;
  /** Without it, the subscription is renewed whenever it ends. */
  isOver?(): boolean;
  failed(error: Error): void;
  /** Where there is no WebSocket, this is called every few seconds in place of subscribing. */
  poll?(): Promise<unknown>;
  /** It rests while the tab is hidden, since the server pushes no alert to a match's followers. */
  isOnlyInView?: boolean;
}

/** What brings subscriptions their answers. */
interface Carrier {
  start(id: string, subscription: Subscription): void;
  stop(id: string): void;
  close(): void;
}

/** Takes one answer of a subscription's, or null at its end. */
type Receiver = (
  id: string,
  answer: { data?: Props[string]; errors?: GraphQLError[] } | null,
) => void;

/** One stay on one screen. */
interface Visit {
  /** The parts of the address that the route left open. */
  params: string[];
  search: URLSearchParams;
  /** What the screen left here, if the visitor has come back to it. */
  memory: Props;
  /** Aborted on leaving. */
  signal: AbortSignal;
  /** Replaces the screen with the error. */
  fail(error: unknown): void;
}

interface Shown {
  title(): string;
  view(): Child;
  /** Whether the screen keeps this match in view, so that no alert has to. */
  shows?(match: OwnMatch): boolean;
  /** Brings this match's chat into view, if the screen has it. */
  showChat?(matchId: string): boolean;
}

/** All that is needed to draw the table, live or in a replay. */
interface Scene {
  match: Match;
  board: Board;
  events: LoggedEvent[];
  mySeat: number | null;
  /** The codes of the dice that have just been thrown. */
  thrown: string[];
  /** Set while the viewer can move. */
  turn?: Turn | null;
  odds?: Map<string, number>;
  absent?: number[];
  /** The pieces that the words on the desk speak of, and those of a move that they advise. */
  pointed?: string[];
  advised?: string[];
  chat?: Chat;
}

// What follows are the parts of the API's types that the page asks for.

interface Refusal {
  code: string;
  message: string;
  reason?: string;
  parameters?: { name: string; value: string }[];
}

interface GraphQLError {
  message: string;
  extensions?: { code?: string; retryable?: boolean; retryAfterSeconds?: number };
}

interface Player {
  id: string;
  name: string;
  isBot: boolean;
  isDeleted: boolean;
}

interface Message {
  id: string;
  at: string;
  text: string;
  author: Player;
  cursor?: string;
}

interface DieKind {
  color: string;
  count: number;
  limit: number;
  sides: string[];
}

interface Die {
  code: string;
  color: string;
  status: string;
  face: string | null;
}

interface Card {
  code: string;
  points: number;
  level: string;
  description: string;
  longGameOnly: boolean;
  requirement: { values?: number[]; count?: number; sum?: number } | null;
}

interface DisplayedCard {
  card: { code: string };
  markedBy: number | null;
}

interface Seat {
  number: number;
  points: number;
  hasLeft: boolean;
  departure: string | null;
  dice: Die[];
  cards: { code: string }[];
}

interface Move {
  notation: string;
  isChance: boolean;
  kind: string;
  card: string | null;
  promote: string | null;
  die: string | null;
  target: string | null;
  face: string | null;
  color: string | null;
  colors: string[];
}

interface Board {
  version: number;
  turn: number;
  activeSeat: number | null;
  phase: string | null;
  deadline: string | null;
  isLastTurn: boolean;
  pileSize: number;
  opusMagnumSeat: number | null;
  diceToReturn: number;
  topRow: DisplayedCard[];
  bottomRow: DisplayedCard[];
  supply: { color: string; count: number }[];
  seats: Seat[];
  legalMoves: Move[];
  cardsInReach: { code: string }[];
  cardsShowing: { card: { code: string }; dice: string[] }[];
  /** The player's moves that it shows, though they are not sent yet. */
  staged?: string[];
}

interface Standing {
  seat: number;
  rank: number;
  points: number;
  dice: number;
}

interface Rating {
  value: number;
  isProvisional: boolean;
}

interface RatingChange {
  at: string;
  before: Rating;
  after: Rating;
}

interface LeaderboardEntry {
  rank: number;
  player: Player;
  rating: number;
  isProvisional: boolean;
  matchesPlayed: number;
  wins: number;
  winRate: number;
  averagePoints: number;
  bestScore: number;
  longestWinStreak: number;
}

interface MatchSummary {
  id: string;
  title: string | null;
  status: string;
  rules: string;
  length: string;
  maxPlayers: number;
  rated: boolean;
  turnSeconds: number;
  createdAt: string;
  endedAt: string | null;
  private: boolean;
  players: Player[];
}

interface ListedMatch extends MatchSummary {
  standings?: Standing[] | null;
  isVoid?: boolean;
}

interface OwnMatch extends MatchSummary {
  version: number;
  serverTime: string;
  startedAt: string | null;
  closesAt: string | null;
  cancelReason: string | null;
  autoStart: boolean;
  rematchOf: { id: string } | null;
  declinedBy: Player | null;
  organizer: Player | null;
  reservedFor: Player[];
  tournament: { id: string } | null;
  round: number | null;
  isVoid?: boolean;
  standings: Standing[] | null;
  board:
    | (Pick<Board, "turn" | "activeSeat" | "deadline"> & {
        seats: Pick<Seat, "hasLeft" | "departure">[];
      })
    | null;
}

interface Match extends OwnMatch {
  finishReason: string | null;
  fairness: { commitment: string; head: string; seed: string | null };
  board: Board | null;
}

/** An event has only those fields below `description` that its type has. */
interface LoggedEvent {
  type: string;
  version: number;
  move: string | null;
  description: string;
  seat: number;
  turn: number;
  points: number;
  cause: string;
  card: { code: string };
  dice: Die[];
  die: Die;
  target: Die;
  given: Die;
  taken: Die;
  takenDice: Die[];
  bonusDie: Die | null;
}

interface ToldMove extends Pick<Move, "kind" | "card" | "promote" | "target" | "color" | "colors"> {
  description: string;
  dice: string[];
}

interface Moment {
  version: number;
  turn: number;
  seat: number;
  points: number;
  swing: number;
  winChance: number;
  chance: number | null;
  dice: Die[];
  move: ToldMove;
  betterMove: ToldMove | null;
}

interface Analysis {
  seats: { seat: number; luck: number; accuracy: number | null; mistakes: Moment[] }[];
  moments: Moment[];
  winChances: { version: number; chances: number[] }[];
}

interface ListedTournament {
  id: string;
  title: string | null;
  format: string;
  status: string;
  tableSize: number;
  rules: string;
  length: string;
  rated: boolean;
  turnSeconds: number;
  private: boolean;
  playerCount: number;
  startsAt: string | null;
  organizer: Player;
}

interface TournamentStanding {
  rank: number;
  player: Player;
  status: string;
  isDisqualified: boolean;
  missedMatchId: string | null;
  score: number;
  opponentsScore: number;
  points: number;
}

/** What must not be missed. It is shown until its cause is gone, or its keys are dismissed. */
interface Alert {
  keys: string[];
  content: Child;
}

type OpenScreen = (visit: Visit) => Promise<Shown>;

interface Withdrawal {
  id: string;
  title: string | null;
  organizer: { name: string };
  standing: Pick<TournamentStanding, "status" | "missedMatchId"> | null;
}

interface TournamentProgress {
  status: string;
  endedAt: string | null;
  plannedRounds: number | null;
  nextRoundAt: string | null;
  awaitsOrganizer: boolean;
  rounds: { number: number }[];
}

interface TournamentRound {
  number: number;
  byes: Player[];
  forfeitWinners: Player[];
}

interface Tournament extends ListedTournament, TournamentProgress {
  version: number;
  maxPlayers: number;
  pauseSeconds: number;
  manualRounds: boolean;
  entrants: string;
  minRatedMatches: number | null;
  minRating: number | null;
  maxRating: number | null;
  cancelReason: string | null;
  invitationCode: string | null;
  standing: TournamentStanding | null;
  rounds: TournamentRound[];
}
