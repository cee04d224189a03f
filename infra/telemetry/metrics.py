"""What Prometheus can read at /metrics."""

from typing import Final

from prometheus_client import Counter, Gauge, Histogram

_SECONDS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

ACCOUNTS: Final = Gauge("ciub_accounts", "Accounts that are not deleted.")
REGISTRATIONS: Final = Counter("ciub_registrations", "Accounts made by this process.")
LIVE_MATCHES: Final = Gauge("ciub_live_matches", "Matches that are being played.")
OPEN_MATCHES: Final = Gauge("ciub_open_matches", "Matches that wait for players.")
PLAYERS_CONNECTED: Final = Gauge("ciub_players_connected", "Players subscribed at this process.")
RESULTS: Final = Counter("ciub_results", "Matches finished by this process.")
DATABASE_BYTES: Final = Gauge("ciub_database_bytes", "The database's size.")
DATABASE_WRITABLE: Final = Gauge("ciub_database_writable", "1 if the database takes writes.")
FROZEN_SESSIONS: Final = Counter(
    "ciub_frozen_sessions_ended", "Transactions of frozen processes that this one has ended."
)
BACKGROUND_WORKERS: Final = Gauge("ciub_background_workers", "Processes that do background work.")
MOVES: Final = Counter("ciub_moves", "Moves committed by this process.")
REFUSALS: Final = Counter("ciub_refusals", "Commands refused.", ["code"])
CONFLICTS: Final = Counter("ciub_conflicts", "Appends that lost a race and were decided again.")
COMMAND_SECONDS: Final = Histogram(
    "ciub_command_seconds", "From accepting a command to its commit or refusal.", buckets=_SECONDS
)
COMMIT_SECONDS: Final = Histogram(
    "ciub_commit_seconds", "One transaction on the log.", buckets=_SECONDS
)
SUBSCRIBERS: Final = Gauge("ciub_subscribers", "Open GraphQL subscriptions.")
OPERATION_SECONDS: Final = Histogram(
    "ciub_operation_seconds", "One GraphQL query or mutation.", ["type"], buckets=_SECONDS
)
READS_SHED: Final = Counter("ciub_reads_shed", "Reads refused for a full queue.", ["queue"])
WORKER_SECONDS: Final = Counter("ciub_worker_seconds", "CPU time of jobs in worker processes.")
ANALYSES: Final = Counter("ciub_analyses", "Matches that this process analysed.")
RECORDS_STREAMED: Final = Counter("ciub_records_streamed", "Lines of /records.ndjson.")
FEED_ROWS: Final = Counter("ciub_feed_rows", "Rows read from the log for the feed of events.")
ARCHIVED_MATCHES: Final = Counter("ciub_archived_matches", "Matches that this process archived.")
PROJECTION_LAG: Final = Gauge(
    "ciub_projection_lag", "Positions in the log that a projection has yet to read.", ["projection"]
)
MESSAGES: Final = Counter("ciub_messages", "Chat messages stored by this process.")
INVITATIONS: Final = Counter("ciub_invitations", "Invitations to arranged tables and rematches.")
ROUND_DELAY_SECONDS: Final = Histogram(
    "ciub_round_delay_seconds",
    "From when a tournament's round was paired until all its matches had started.",
    buckets=(0.1, 0.25, 1, 2.5, 10, 60),
)
MODERATION_ACTS: Final = Counter("ciub_moderation_acts", "Moderators' acts.", ["kind"])
OPEN_REPORTS: Final = Gauge("ciub_open_reports", "Reports that wait for a moderator.")
RECOUNTS: Final = Counter(
    "ciub_recounts", "Recounts of ratings and statistics that this process began."
)
OAUTH_ANSWERS: Final = Counter(
    "ciub_oauth_answers", "Answers to apps' OAuth requests.", ["endpoint", "outcome"]
)
WEBHOOK_ATTEMPTS: Final = Counter(
    "ciub_webhook_attempts", "Attempts to deliver a webhook.", ["outcome"]
)
PUSH_ALERTS: Final = Counter("ciub_push_alerts", "Attempts to send a push message.", ["outcome"])
WEBHOOKS_SWITCHED_OFF: Final = Counter(
    "ciub_webhooks_switched_off", "Webhooks that this process switched off."
)
WEBHOOK_DELAY_SECONDS: Final = Histogram(
    "ciub_webhook_delay_seconds",
    "From an event to a delivery at the first attempt.",
    buckets=_SECONDS,
)
SIGNATURES: Final = Counter("ciub_signatures", "Statements that this process signed.", ["kind"])
RESULT_TREE_SIZE: Final = Gauge("ciub_result_tree_size", "Leaves in the tree of results.")
DATABASE_UP: Final = Gauge("ciub_database_up", "1 if the database answered during this scrape.")
DAMAGED_MATCHES: Final = Gauge("ciub_damaged_matches", "Matches set aside, and not yet retired.")
LOG_LOSSES: Final = Counter(
    "ciub_log_losses", "Times that this process found committed events gone."
)
CLOCK_LEAD: Final = Gauge(
    "ciub_clock_lead_seconds", "How far the service's time is ahead of the database's clock."
)
REDIS_SHARING: Final = Gauge(
    "ciub_redis_sharing", "1 if the last call to Redis for this use succeeded.", ["use"]
)
RELAYED_EVENTS: Final = Counter(
    "ciub_relayed_events", "Events that other processes sent through Redis.", ["outcome"]
)
REDIS_CONNECTED: Final = Gauge("ciub_redis_connected", "1 while wake-ups arrive through Redis.")

READS_SHED.labels("server")  # so that its first rise can be told from its absence
