# Prometheus's alert rules. docs/failures.md says what each failure means.
groups:
  - name: ciub
    rules:
      - alert: CiubDown
        expr: absent(ciub_database_up)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No ciub process answers. One that cannot use its database exits with one line.
      - alert: CiubProcessDown
        expr: up{job=~".*ciub.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A process does not answer. It is dead or frozen.
      - alert: CiubRestarting
        expr: changes(process_start_time_seconds[15m]) > 2 and ciub_database_up
        labels: {severity: warning}
        annotations:
          summary: A process keeps being started again.
      - alert: CiubProcessFrozen
        expr: increase(ciub_frozen_sessions_ended_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Another process stood still while it held a lock.
      - alert: CiubOverloaded
        expr: rate(ciub_reads_shed_total{queue="server"}[5m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Reads are refused because the server is full.
      - alert: CiubSlowCommits
        expr: histogram_quantile(0.99, sum by (le) (rate(ciub_commit_seconds_bucket[5m]))) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Moves wait over a second for the database, which is locked or slow.
      - alert: CiubRedisUnreachable
        expr: ciub_redis_sharing == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Redis does not answer, so replicas share less.
      - alert: CiubDatabaseDown
        expr: ciub_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The database does not answer.
      - alert: CiubDatabaseUnwritable
        expr: ciub_database_writable == 0 and ciub_database_up == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The database takes no writes. It is full, locked or read-only.
      - alert: CiubCommitsLost
        expr: increase(ciub_log_losses_total[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: The database has lost events that it had committed.
      - alert: CiubDamagedMatch
        expr: max(ciub_damaged_matches) > 0
        labels: {severity: warning}
        annotations:
          summary: A match is damaged. Restore or retire it.
      - alert: CiubClockStepped
        expr: abs(ciub_clock_lead_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The clock of the database has stepped by over a minute.
      - alert: CiubNoWorker
        expr: max(ciub_background_workers) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No process does the background work, so clocks and bots stand still.
      - alert: CiubProjectionBehind
        expr: max by (projection) (ciub_projection_lag) > 50000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A projection is far behind the log.
