# promtool test rules alerts.test.yaml
# In each case all is well at minute 8, and only that one alert fires at minute 30.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x9 stale}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubDown",alertstate="firing",severity="critical"}'
  - interval: 1m
    input_series:
      - {series: 'up{job="ciub",instance="a"}', values: 1x9 0x30}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubProcessDown",alertstate="firing",severity="warning",job="ciub",instance="a"}'
  - interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="ciub",instance="a"}', values: 1x19 2+1x20}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubRestarting",alertstate="firing",severity="warning",job="ciub",instance="a"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_frozen_sessions_ended_total{job="ciub",instance="a"}', values: 0x25 1x15}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubProcessFrozen",alertstate="firing",severity="warning",job="ciub",instance="a"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_reads_shed_total{job="ciub",instance="a",queue="server"}', values: 0x9 1+1x30}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubOverloaded",alertstate="firing",severity="warning",job="ciub",instance="a",queue="server"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_commit_seconds_bucket{job="ciub",instance="a",le="1.0"}', values: 0+10x9 90x30}
      - {series: 'ciub_commit_seconds_bucket{job="ciub",instance="a",le="10.0"}', values: 0+10x40}
      - {series: 'ciub_commit_seconds_bucket{job="ciub",instance="a",le="+Inf"}', values: 0+10x40}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubSlowCommits",alertstate="firing",severity="warning"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_redis_sharing{job="ciub",instance="a",use="rates"}', values: 1x9 0x30}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubRedisUnreachable",alertstate="firing",severity="warning",job="ciub",instance="a",use="rates"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x9 0x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubDatabaseDown",alertstate="firing",severity="critical",job="ciub",instance="a"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_database_writable{job="ciub",instance="a"}', values: 1x9 0x30}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubDatabaseUnwritable",alertstate="firing",severity="critical",job="ciub",instance="a"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_log_losses_total{job="ciub",instance="a"}', values: 0x9 1x30}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubCommitsLost",alertstate="firing",severity="critical",job="ciub",instance="a"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_damaged_matches{job="ciub",instance="a"}', values: 0x9 1x30}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubDamagedMatch",alertstate="firing",severity="warning"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_clock_lead_seconds{job="ciub",instance="a"}', values: 0x9 3600x30}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubClockStepped",alertstate="firing",severity="warning",job="ciub",instance="a"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_background_workers{job="ciub",instance="a"}', values: 2x9 0x30}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubNoWorker",alertstate="firing",severity="critical"}'
  - interval: 1m
    input_series:
      - {series: 'ciub_projection_lag{job="ciub",instance="a",projection="ratings"}', values: 900x9 60000x30}
      - {series: 'ciub_database_up{job="ciub",instance="a"}', values: 1x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 8m, exp_samples: []}
      - expr: ALERTS
        eval_time: 30m
        exp_samples:
          - value: 1
            labels: 'ALERTS{alertname="CiubProjectionBehind",alertstate="firing",severity="warning",projection="ratings"}'
