# Prometheus alerts for Terse. Scrape each node's TERSE_METRICS_LISTEN as the job "terse".
groups:
  - name: terse
    rules:
      - alert: TerseNodeDown
        expr: up{job="terse"} == 0
        for: 1m
        labels: { severity: ticket }
        annotations: { summary: "{{ $labels.instance }} does not answer." }
      - alert: TerseVisitsFailing
        expr: >
          sum(rate(terse_request_duration_seconds_count{route="visit",status=~"5.."}[5m]))
          / sum(rate(terse_request_duration_seconds_count{route="visit"}[5m])) > 0.0001
        for: 2m
        labels: { severity: page }
        annotations: { summary: "More than 1 visit in 10,000 fails." }
      - alert: TerseVisitsSlow
        expr: >
          sum(rate(terse_request_duration_seconds_bucket{route="visit",le="0.005"}[5m]))
          / sum(rate(terse_request_duration_seconds_count{route="visit"}[5m])) < 0.99
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: "More than 1 visit in 100 takes over 5 ms." }
      - alert: TerseChangeFeedStale
        expr: terse_change_feed_age_seconds > 10
        for: 30s
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} cannot read the database, and may serve links that were edited or blocked." }
      - alert: TerseClicksLost
        expr: increase(terse_clicks_lost_total[5m]) > 0
        labels: { severity: page }
        annotations: { summary: "{{ $labels.instance }} cannot write its click journal." }
      - alert: TerseJournalBacklog
        expr: terse_journal_backlog_bytes > 100e6
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: "{{ $labels.instance }} has over 100 MB of clicks waiting for the database." }
      - alert: TerseDamagedValues
        expr: max(terse_damaged_values) > 0
        labels: { severity: ticket }
        annotations: { summary: "The database held values that could not be read. terse doctor names them." }
      - alert: TerseRedisAway
        expr: terse_redis_up == 0
        for: 2m
        labels: { severity: ticket }
        annotations: { summary: "{{ $labels.instance }} is without Redis: creates are slower, and limits are per node." }
      - alert: TerseReputationSourceFailing
        expr: >
          sum by (source) (rate(terse_reputation_call_duration_seconds_count{outcome="failed"}[10m]))
          / sum by (source) (rate(terse_reputation_call_duration_seconds_count[10m])) > 0.5
        for: 10m
        labels: { severity: ticket }
        annotations: { summary: "Most calls to {{ $labels.source }} fail." }
      - alert: TerseJobFailing
        expr: sum by (name) (increase(terse_job_duration_seconds_count{outcome="failed"}[3h])) > 1
        labels: { severity: ticket }
        annotations: { summary: "The job to {{ $labels.name }} keeps failing." }
      - alert: TerseShedding
        expr: sum(rate(terse_shed_total[5m])) > 0
        for: 5m
        labels: { severity: ticket }
        annotations: { summary: "Creates or reports are being refused to protect redirects. Add nodes." }
