"""A durable PostgreSQL and its synchronous standby, which can change places."""

from tests.support.waiting import eventually

# A standby copies these, so once promoted, it commits nothing until it has a standby of its own.
SETTINGS = {
    "cluster_name": "ciub",  # the name that a standby gives its primary
    "synchronous_standby_names": "ciub",
    "wal_keep_size": "64MB",  # crash recovery would drop what the standby has yet to get
    "wal_retrieve_retry_interval": "100ms",
}


class SynchronousPair:
    def __init__(self, primary, standby):
        self.primary, self.standby = primary, standby
        name = primary.new_database().rpartition("/")[2]
        self.url = f"postgresql://ciub@127.0.0.1:{primary.port},127.0.0.1:{standby.port}/{name}"
        for setting, value in SETTINGS.items():
            primary.sql(f"ALTER SYSTEM SET {setting} = '{value}'")
        primary.sql("SELECT pg_reload_conf()")
        self._build_standby()

    def lose_primary(self):
        # A primary that has crashed shows commits that its standby has not confirmed, and a
        # repeated request is answered from those. So the standby first has to catch up.
        self._wait_for_standby()
        self.primary.stop()

    def fail_over(self):
        """Promotes the standby, and builds a new one at the lost primary's address."""
        self.standby.promote()
        self.primary, self.standby = self.standby, self.primary
        self._build_standby()

    def _build_standby(self):
        self.standby.follow(self.primary)
        self._wait_for_standby()

    def _wait_for_standby(self):
        """Until it is synchronous, and has all that the primary has now."""
        ((position,),) = self.primary.sql("SELECT pg_current_wal_flush_lsn()::text")
        has_it = f"sync_state = 'sync' AND flush_lsn >= '{position}'"
        eventually(lambda: self.primary.sql(f"SELECT 1 FROM pg_stat_replication WHERE {has_it}"))
