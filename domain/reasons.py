"""Every reason to turn a request down. docs/refusals.md lists them.

A reason's name, its code and its parameters' names are public, and never change. Its words may.
"""

from collections.abc import Callable
from enum import Enum, StrEnum, unique


class RefusalCode(StrEnum):
    """The kind of a refusal, for programs to act on."""

    UNAUTHENTICATED = "UNAUTHENTICATED"
    FORBIDDEN = "FORBIDDEN"
    NOT_FOUND = "NOT_FOUND"
    INVALID_INPUT = "INVALID_INPUT"
    NAME_TAKEN = "NAME_TAKEN"
    MATCH_FULL = "MATCH_FULL"
    ALREADY_JOINED = "ALREADY_JOINED"
    WRONG_STATUS = "WRONG_STATUS"
    NOT_YOUR_TURN = "NOT_YOUR_TURN"
    ILLEGAL_MOVE = "ILLEGAL_MOVE"
    STALE_VERSION = "STALE_VERSION"
    REQUEST_ID_REUSED = "REQUEST_ID_REUSED"
    RATE_LIMITED = "RATE_LIMITED"


def _under(code: RefusalCode) -> Callable[[str], tuple[RefusalCode, str]]:
    return lambda sentence: (code, sentence)


_unauthenticated = _under(RefusalCode.UNAUTHENTICATED)
_forbidden = _under(RefusalCode.FORBIDDEN)
_not_found = _under(RefusalCode.NOT_FOUND)
_invalid_input = _under(RefusalCode.INVALID_INPUT)
_name_taken = _under(RefusalCode.NAME_TAKEN)
_match_full = _under(RefusalCode.MATCH_FULL)
_already_joined = _under(RefusalCode.ALREADY_JOINED)
_wrong_status = _under(RefusalCode.WRONG_STATUS)
_not_your_turn = _under(RefusalCode.NOT_YOUR_TURN)
_illegal_move = _under(RefusalCode.ILLEGAL_MOVE)
_stale_version = _under(RefusalCode.STALE_VERSION)
_request_id_reused = _under(RefusalCode.REQUEST_ID_REUSED)
_rate_limited = _under(RefusalCode.RATE_LIMITED)


@unique
class Reason(Enum):
    """A code, and a sentence with parameters. One marked `!r` is a user's text, and is quoted."""

    def __init__(self, code: RefusalCode, sentence: str) -> None:
        self.code = code
        self.sentence = sentence

    @property
    def key(self) -> str:
        """Its name in the API, such as `card-is-marked`."""
        return self.name.lower().replace("_", "-")

    MEMBERS_ONLY = _unauthenticated(
        "this server is for its members; log in, or send a member's valid token"
    )
    NO_TOKEN = _unauthenticated(
        "no token came; register or log in, and send Authorization: Bearer <token>"
    )
    INVALID_TOKEN = _unauthenticated(
        "the token is unknown, revoked or expired, or its account is banned; register or log "
        "in, and send Authorization: Bearer <token>"
    )
    WRONG_NAME_OR_PASSWORD = _unauthenticated("the name or the password is wrong")
    WRONG_RECOVERY_CODE = _unauthenticated(
        "the name or the recovery code is wrong, or the code has been used"
    )
    TOKEN_JUST_REVOKED = _unauthenticated("the token is no longer valid")

    REMATCH_OF_OTHERS = _forbidden("a rematch is for the players of the earlier match")
    WRONG_INVITATION = _forbidden("this invitation is not for this table, or has been cut short")
    TABLE_IS_PRIVATE = _forbidden("this table is private, and joining takes an invitation")
    TOKEN_IS_READ_ONLY = _forbidden("this token can only read")
    TOKEN_IS_FOR_PLAY = _forbidden("this token can only play and read")
    TOKEN_EXPIRES = _forbidden("a token that expires cannot do this")
    MODERATORS_ONLY = _forbidden("only a moderator can do this")
    OPERATOR_ONLY = _forbidden("only the operator can do this")
    SERVER_ONLY = _forbidden("only the server can do this")
    PLAYERS_ONLY = _forbidden("only a player can do this")
    WRONG_PASSWORD = _forbidden("the current password is wrong")
    PASSWORD_NEEDED = _forbidden("the current password is needed")
    ONLY_HOST_ADDS_BOTS = _forbidden("only the host can add a bot")
    ONLY_HOST_REMOVES = _forbidden("only the host can remove a player")
    ONLY_HOST_CANCELS = _forbidden("only the host can cancel the match")
    ONLY_HOST_STARTS = _forbidden("only the host can start the match")
    NOT_AT_TABLE = _forbidden("you do not sit at this table")
    NO_SEAT_FOR_YOU = _forbidden("this table has no seat for you")
    PLAYER_IS_AWAY = _forbidden(
        "someone at this table is away, and would run out of time; try again once they are back"
    )
    TABLE_WANTS_PEOPLE = _forbidden("a player at this table has asked to play only with people")
    TABLE_WANTS_BOTS = _forbidden("a player at this table has asked to play only with bots")
    BOT_STAYS_A_BOT = _forbidden("an account that has played a rated match as a bot stays a bot")
    MODERATING_OWN_MATCH = _forbidden(
        "a moderator cannot void or cancel a match or a tournament that they have a part in"
    )
    MODERATING_OWN_OPPONENT = _forbidden("a moderator cannot act against their own opponent")
    RESTORING_OWN_MATCH = _forbidden("a moderator cannot restore a match of their own")
    KEPT_APART = _forbidden("you have blocked one of the players")
    PLAYER_IS_MODERATOR = _forbidden("only the operator can act against a moderator")
    SEAT_HAS_LEFT = _forbidden("seat {seat} has left the game")
    TIME_FOR_ONESELF = _forbidden("only an opponent can give the player on turn more time")
    TIME_IN_TOURNAMENT = _forbidden("nobody can give time in a tournament's match")
    NOTHING_TO_DECLINE = _forbidden("only a rematch or a reserved seat can be declined")
    SEATS_ARE_RESERVED = _forbidden(
        "this table's seats are reserved, and it starts when all its players have accepted"
    )
    ORGANIZER_ONLY = _forbidden("only the organiser can do this")
    TOURNAMENT_IS_PRIVATE = _forbidden("joining this tournament takes its invitation code")
    NOT_WELCOME_IN_TOURNAMENT = _forbidden(
        "the organiser keeps no place for you in this tournament"
    )
    TOURNAMENT_FOR_PEOPLE = _forbidden("this tournament is only for people")
    TOURNAMENT_FOR_BOTS = _forbidden("this tournament is only for bots")
    TOO_FEW_RATED_MATCHES = _forbidden(
        "this tournament takes {least} or more rated matches, and you have played {matches}"
    )
    RATING_TOO_LOW = _forbidden(
        "this tournament takes a rating of at least {least}, and yours is {rating}"
    )
    RATING_TOO_HIGH = _forbidden(
        "this tournament takes a rating of at most {most}, and yours is {rating}"
    )
    NOT_IN_TOURNAMENT = _forbidden("you are not in this tournament")
    RESULTS_NEED_FULL_TOKEN = _forbidden("a webhook for RESULT takes a lasting FULL token")
    PASSWORD_JUST_CHANGED = _forbidden("the password has just been changed")
    INVITE_NEEDED = _forbidden(
        "registering at this server takes an invitation; ask one of its moderators"
    )
    INVITE_NOT_VALID = _forbidden(
        "the invitation's code is wrong, used up or withdrawn, or it has expired"
    )
    ACCOUNT_BANNED = _forbidden("this account is banned")

    UNKNOWN_MATCH_ID = _not_found("there is no match {id!r}")
    NO_SUCH_MESSAGE = _not_found("there is no message {id!r}")
    NO_SUCH_MATCH = _not_found("there is no such match")
    CANNOT_BE_INVITED = _not_found("one of the players does not exist, or cannot be invited")
    NO_SUCH_INVITE = _not_found("there is no such invitation to register, or it has ended")
    NO_SUCH_TOURNAMENT = _not_found("there is no such tournament")
    PLAYER_NOT_IN_TOURNAMENT = _not_found("that player is not in this tournament")
    NO_SUCH_INVITATION = _not_found("no match has the invitation code {code!r}")
    NO_SUCH_PLAYER = _not_found("that player does not exist, or is deleted")
    PLAYER_NOT_AT_TABLE = _not_found("that player does not sit at this table")
    NO_SUCH_REPORT = _not_found("there is no open report {id!r}")
    UNKNOWN_PLAYER = _not_found("no player has the name or id {text!r}")
    NO_SUCH_TOKEN = _not_found("you have no token {id!r}")
    NO_SUCH_ACCOUNT = _not_found(
        "that player does not exist, is deleted, or is a bot of the server's"
    )
    NO_SUCH_WEBHOOK = _not_found("you have no webhook {id!r}")
    NO_SUCH_DEVICE_CODE = _not_found("that code is wrong, has been used or has expired")
    REPORT_JUST_CLOSED = _not_found("that report has just been closed")
    MESSAGE_JUST_DELETED = _not_found("that message has just been deleted")

    CONTROL_CHARACTER = _invalid_input("a {field} cannot hold the control character {character}")
    NAME_MIXES_SCRIPTS = _invalid_input(
        "a name cannot mix {scripts}, since their letters can look alike"
    )
    WORD_MIXES_SCRIPTS = _invalid_input(
        "one word of a name cannot mix {scripts}, since their letters can look alike"
    )
    BAD_APP_REQUEST = _invalid_input("the app's request is not valid ({error}): {problem}")
    BAD_REDIRECT = _invalid_input(
        "redirect_uri {uri!r} must be in ASCII, without a fragment or a user's name, and "
        "use https, http on loopback, or the app's own scheme"
    )
    BAD_WEBHOOK_URL = _invalid_input(
        "{url!r} is not an address such as https://example.com/hook, of up to {most} "
        "characters and without a user's name"
    )
    WEBHOOK_NOT_PUBLIC = _invalid_input("a webhook needs https and a public address")
    BAD_PUSH_KEYS = _invalid_input(
        "p256dh must be a point on P-256 and auth 16 bytes, both in base64url"
    )
    WEBHOOK_NEEDS_TOPIC = _invalid_input("a webhook needs at least one topic")
    WRONG_PAGE_SIZE = _invalid_input("first must be from 0 to {most}, not {first}")
    MOVE_NEEDS_CHANCE = _invalid_input(
        "the move {move!r} would throw a die or draw a card, so nobody knows what follows"
    )
    TOO_MANY_MOVES = _invalid_input("a board can look at most {most} moves ahead")
    WRONG_NUMBER_OF_MOVES = _invalid_input("send from 1 to {most} moves at a time")
    CHANCE_MOVE_NOT_LAST = _invalid_input(
        "the move {move!r} throws a die or draws a card, so it must be the last"
    )
    NOBODY_CAN_MOVE = _invalid_input(
        "nobody can move at version {version}, which is in the midst of one move's events"
    )
    WRONG_NUMBER_OF_RECORDS = _invalid_input("first must be from 1 to {most}, not {first!r}")
    UNKNOWN_CURSOR = _invalid_input("after: {cursor!r} is not a cursor of this list")
    NEGATIVE_VERSION = _invalid_input("after is a version, from 0, and cannot be {after}")
    VERSION_OUT_OF_RANGE = _invalid_input("version must be from 0 to {most}, not {version}")
    WRONG_PLAYER_COUNT = _invalid_input("playerCount must be from {least} to {most}, not {count}")
    AT_NEEDS_PERIOD = _invalid_input(
        "`at` picks a month or a week, so it needs period: MONTH or WEEK"
    )
    NEGATIVE_MIN_MATCHES = _invalid_input("minMatches must be 0 or more, not {count}")
    AROUND_AND_AFTER = _invalid_input("give `around` or `after`, not both")
    WRONG_WAIT = _invalid_input("waitSeconds must be from 1 to {most}, not {seconds}")
    TREE_OUT_OF_RANGE = _invalid_input("{argument} must be from 0 to {most}, not {value}")
    UNKNOWN_RESULT_CURSOR = _invalid_input("after: this server has no result with that cursor")
    EMPTY_REASON = _invalid_input("a report needs a reason")
    EMPTY_MESSAGE = _invalid_input("a message cannot be empty")
    NOT_ANOTHER_PLAYER = _invalid_input(
        "choose another player than yourself or a bot of the server's"
    )
    MOVE_TOO_LONG = _invalid_input("a move has at most {most} characters")
    MISSPELT_MOVE = _invalid_input("{text!r} is not written like '{example}'")
    UNKNOWN_MOVE = _invalid_input("{text!r} is no move; moves are {verbs}")
    UNKNOWN_CARD = _invalid_input("{text!r} is no card; cards are written like A3")
    UNKNOWN_DIE = _invalid_input("{text!r} is no die; dice are written like pink2")
    WRONG_NUMBER_OF_DICE = _invalid_input("name 1 to {most} dice")
    TRADE_TAKES_TWO_COLORS = _invalid_input("a trade takes exactly two colours")
    UNKNOWN_COLOR = _invalid_input("{text!r} is no colour; they are {colors}")
    UNKNOWN_FACE = _invalid_input("{text!r} is no face; they are {faces}")
    BAD_ENTROPY = _invalid_input("entropy must be 0 to {most} printable ASCII characters")
    REMOVING_THE_HOST = _invalid_input("the host cannot be removed; cancel the match instead")
    WRONG_MAX_PLAYERS = _invalid_input("maxPlayers must be from {least} to {most}")
    WRONG_TURN_SECONDS = _invalid_input("turnSeconds must be from {least} to {most} (14 days)")
    WRONG_PLAYERS = _invalid_input("playerIds must name {least} to {most} different players")
    BOT_CANNOT_ACCEPT = _invalid_input("a bot of the server's takes no invitation; use addBot")
    OUT_OF_RANGE = _invalid_input("{field} must be from {least} to {most}, not {value}")
    EMPTY_RANGE_OF_RATINGS = _invalid_input("minRating cannot be above maxRating")
    ROUND_ROBIN_IS_FIXED = _invalid_input(
        "a round robin has tables of 2, and as many rounds as its players need"
    )
    WRONG_START = _invalid_input("startsAt must lie in the next {days} days")
    BAD_REQUEST_ID = _invalid_input("requestId must be 1 to {most} printable characters")
    TEXT_TOO_LONG = _invalid_input("a {field} can have at most {most} characters")
    TOKEN_NAME_RESERVED = _invalid_input("the server keeps the name {name!r} for tokens of its own")
    EXPIRY_IN_THE_PAST = _invalid_input("expiresAt must lie in the future")
    WRONG_NAME_LENGTH = _invalid_input("a name has 1 to {most} characters, not {length}")
    INVISIBLE_CHARACTER = _invalid_input(
        "a name cannot hold {character} there: it is invisible or not for text"
    )
    NAME_NEEDS_LETTER = _invalid_input("a name needs a letter or a digit")
    WORD_STARTS_WITH_MARK = _invalid_input("a word of a name cannot start with a combining mark")
    TOO_MANY_MARKS = _invalid_input("a letter carries at most {most} marks, none of them twice")
    WRONG_PASSWORD_LENGTH = _invalid_input("a password has {least} to {most} characters")
    BAD_REQUEST_SECRET = _invalid_input("requestSecret has {least} to {most} random characters")

    NAME_LOOKS_ALIKE = _name_taken("the name {name!r} looks too much like {other!r}")
    NAME_TAKEN = _name_taken("the name {name!r} is taken")
    NAME_RESERVED = _name_taken("the name {name!r} is reserved, or looks like one that is")

    NO_BOT_LEFT = _match_full("every {level} bot already sits at this table")
    TABLE_IS_FULL = _match_full("all {seats} seats are taken")
    TOURNAMENT_IS_FULL = _match_full("all {places} places in this tournament are taken")

    ALREADY_AT_TABLE = _already_joined("you already sit at this table")
    ALREADY_IN_TOURNAMENT = _already_joined("you are already in this tournament")

    MATCH_NOT_STARTED = _wrong_status("the match has not started")
    MATCH_UNDER_WAY = _wrong_status("the match is under way")
    MATCH_OVER = _wrong_status("the match is over")
    MATCH_CANCELLED = _wrong_status("the match was cancelled")
    CHAT_CLOSED = _wrong_status("the chat closes a day after the match has ended")
    REMATCH_CANCELLED = _wrong_status("the rematch was cancelled; ask for a rematch of that")
    TOO_MANY_REMATCHES = _wrong_status(
        "{most} rematches in a row were cancelled; create a new match"
    )
    GAME_OVER = _wrong_status("the game is over")
    MATCH_EXISTS = _wrong_status("the match exists already")
    CLOCK_STILL_RUNS = _wrong_status("the turn's clock has not run out")
    ENOUGH_TIME_GIVEN = _wrong_status("time can be given only {most} times in one turn")
    MATCH_ALREADY_ENDED = _wrong_status("the match is already {status}")
    LOBBY_NEEDS_HOST = _wrong_status("a lobby needs its host; cancel it instead")
    SEAT_ALREADY_GONE = _wrong_status("seat {seat} has left the game")
    TOO_FEW_PLAYERS = _wrong_status("a match needs {least} players to start")
    TOURNAMENT_UNDER_WAY = _wrong_status("the tournament is under way")
    FIXED_AT_THE_START = _wrong_status(
        "a tournament's start and its number of rounds cannot change once it has started"
    )
    NO_ROUND_WAITS = _wrong_status(
        "no round waits for the organiser; with manualRounds, each does after the one before"
    )
    TOURNAMENT_OVER = _wrong_status("the tournament is over")
    TOO_FEW_ENTRANTS = _wrong_status("a tournament needs {least} players to start")
    RULES_TOO_NEW = _wrong_status("this match's rules need a newer release of ciub")

    NOT_YOUR_TURN = _not_your_turn("it is seat {seat}'s turn")

    REROLL_IN_TRAY = _illegal_move("{die} is in the tray and cannot be rerolled")
    ADJUST_IN_TRAY = _illegal_move("{die} is in the tray and cannot be adjusted")
    WRONG_PHASE = _illegal_move("{move} belongs to the {phases} phase, and this is {phase}")
    CARD_NOT_DISPLAYED = _illegal_move("{card} is not displayed")
    CARD_ALREADY_MARKED = _illegal_move("{card} already carries seat {seat}'s marker")
    REMOVE_FROM_BOTTOM_ROW = _illegal_move(
        "{card} is not in the top row, and only top-row cards can be removed"
    )
    REMOVE_WITH_EMPTY_PILE = _illegal_move("the pile is empty, so {card} cannot be removed")
    KEEP_BEFORE_ROLL = _illegal_move("a die must go to the tray before the next roll")
    SKULL_IN_HAND = _illegal_move(
        "{die} shows a skull, which must be kept or changed before the next roll"
    )
    KEEP_OR_SWAP_BEFORE_ROLL = _illegal_move(
        "a die must go to the tray or be swapped before the next roll"
    )
    DIE_ALREADY_KEPT = _illegal_move("{die} is already in the tray")
    DIE_NOT_ROLLED = _illegal_move("{die} has not been rolled and cannot be kept")
    SWAP_FOR_SAME_COLOR = _illegal_move("{die} must be swapped for another colour")
    NO_SUCH_SIDE = _illegal_move("{die} has no side that shows {face}")
    SELF_ADJUST_NEEDS_NUMBER = _illegal_move("{die} can adjust itself only to a number")
    CLAIM_FROM_TOP_ROW = _illegal_move(
        "{card} is in the top row, which can be claimed from only in a last turn"
    )
    CARD_NOT_FULFILLED = _illegal_move("{card} needs {requirement} in the tray")
    PROMOTE_WITH_EMPTY_PILE = _illegal_move("the pile is empty, so no card is promoted")
    CLAIM_MUST_PROMOTE = _illegal_move("claiming {card} must name a top-row card to promote")
    PROMOTE_FROM_BOTTOM_ROW = _illegal_move("{card} is not in the top row and cannot be promoted")
    BONUS_NEEDS_COLOR = _illegal_move("the bonus die needs a colour from the supply")
    REDUCING_TOO_FAR = _illegal_move("reducing stops at {least} dice")
    RETURN_BELOW_LIMIT = _illegal_move(
        "only {color} dice above the limit of {limit} can be returned"
    )
    DIE_SHOWS_NO_TRADE = _illegal_move("{die} does not show trade in the tray")
    TRADE_AFTER_CLAIM = _illegal_move("the standard rules allow no trade in a turn with a claim")
    SUPPLY_TOO_SMALL = _illegal_move("the supply has too few {color} dice")
    EXCHANGE_OF_WHITE = _illegal_move("{die} is white, and only coloured dice can be exchanged")
    COLOR_OVER_LIMIT = _illegal_move(
        "a turn cannot end with {count} {color} dice; the limit is {limit}"
    )
    CARD_IS_MARKED = _illegal_move("{card} carries seat {seat}'s marker")
    DIE_SHOWS_OTHER_FACE = _illegal_move("{die} does not show {face}")
    REROLL_USED = _illegal_move("{die} has already used its reroll")
    ACTION_IN_TRAY = _illegal_move("{die} is in the tray, so its {face} cannot be used")
    COLOR_NOT_IN_SUPPLY = _illegal_move("the supply has no {color} die")
    DIE_NAMED_TWICE = _illegal_move("{die} is named twice")
    DIE_NOT_OWNED = _illegal_move("{die} is not one of seat {seat}'s dice")

    STALE_VERSION = _stale_version("the match is at version {version}, not {expected}")

    REQUEST_ID_OF_OTHER_OPTIONS = _request_id_reused(
        "this requestId was already used for a match with other options"
    )
    REQUEST_SECRET_REUSED = _request_id_reused(
        "this requestSecret was already used for another request"
    )
    REQUEST_ID_OF_OTHER_COMMAND = _request_id_reused(
        "this requestId was already used for another command"
    )
    REQUEST_ID_OF_OTHER_MESSAGE = _request_id_reused(
        "this requestId was already used for another message"
    )

    TOO_MANY_OPERATIONS = _rate_limited("too many operations; try again in {seconds} seconds")
    TOO_MUCH_WORK = _rate_limited(
        "too many seconds of work for this address; try again in {seconds} seconds"
    )
    TOO_MANY_JOINS = _rate_limited(
        "too many attempts to join this match; try again in {seconds} seconds"
    )
    TOO_MANY_DOCUMENTS = _rate_limited(
        "too many new documents (send values as variables, so that the text stays the same); "
        "try again in {seconds} seconds"
    )
    TOO_MANY_REGISTRATIONS = _rate_limited("too many registrations; try again in {seconds} seconds")
    TOO_MANY_MESSAGES = _rate_limited("too many messages; try again in {seconds} seconds")
    TOO_MANY_PASSWORD_ATTEMPTS = _rate_limited(
        "too many password attempts; try again in {seconds} seconds"
    )
    TOO_MANY_DEVICE_CODES = _rate_limited("too many device codes; try again in {seconds} seconds")
    TOO_MANY_WEBHOOK_CHANGES = _rate_limited(
        "too many new webhooks and tests; try again in {seconds} seconds"
    )
    TOO_MANY_WEBHOOKS = _rate_limited("an account has at most {most} webhooks; delete one first")
    TOO_MANY_RESULT_WEBHOOKS = _rate_limited(
        "one address's accounts have at most {most} webhooks of all results; delete one first"
    )
    TOO_MANY_READS = _rate_limited("this address has {most} reads waiting; let some finish first")
    TOO_MANY_SUBSCRIPTIONS = _rate_limited(
        "this address has {most} subscriptions, which is the limit; complete one"
    )
    TOO_MANY_LOBBIES = _rate_limited(
        "an account can host {most} open lobbies; start or cancel one of yours first"
    )
    TOO_MANY_BOT_MATCHES = _rate_limited(
        "an account can host {most} matches with bots at a time, those that it has resigned "
        "from too; wait until one has ended"
    )
    TOO_MANY_INVITATIONS = _rate_limited(
        "an account can have {most} invitations open; wait for answers, or cancel a table"
    )
    TOO_MANY_INVITATIONS_TO_ONE = _rate_limited(
        "a player can have {most} invitations of yours open; wait for an answer, or cancel a table"
    )
    INVITING_TOO_FAST = _rate_limited("too many invitations; try again in {seconds} seconds")
    TOO_MANY_TOURNAMENTS = _rate_limited(
        "an account can organise {most} tournaments at a time; finish or cancel one first"
    )
    IN_TOO_MANY_TOURNAMENTS = _rate_limited(
        "an account can be in {most} tournaments at a time; leave one first"
    )
    EDITED_TOO_OFTEN = _rate_limited("a tournament can be edited {most} times")
    TOO_MANY_INVITES = _rate_limited(
        "{most} invitations to register can be open at a time; withdraw one first"
    )
    JOINED_TOO_OFTEN = _rate_limited("a player can join one tournament {most} times")
    TOURNAMENT_WORN_OUT = _rate_limited(
        "a tournament takes no newcomer once {most} players have come or gone"
    )
    TOO_MANY_TOKENS = _rate_limited("an account has at most {most} tokens; revoke one first")
    RENAMED_BY_MODERATOR = _rate_limited(
        "a moderator has chosen this name; you can change it in {hours} hours"
    )
    TOO_MANY_RENAMES = _rate_limited(
        "a name can be changed {most} times a day; try again in {hours} hours"
    )
    TOO_MANY_PASSWORDS_WAITING = _rate_limited("the server has too many passwords to check")
    LOBBY_WORN_OUT = _rate_limited("a lobby takes nobody after {most} events; open a new one")
    TOO_MANY_REPORTS = _rate_limited("you have {most} reports open; wait for the moderators")
    TOO_MANY_HEAVY_JOBS = _rate_limited(
        "this address has {most} replays and other heavy jobs waiting"
    )
    TOO_MANY_BLOCKS = _rate_limited("an account can block {most} players; lift a block first")
