# Prometheus alert rules for `gcsift serve`. List this file under rule_files in prometheus.yml.
groups:
  - name: gcsift
    rules:
      - alert: JvmCriticalFinding
        expr: gcsift_finding{severity="critical"}
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.log }}: {{ $labels.finding }}. gcsift's page has the evidence and advice."

      - alert: JvmHeapLeak
        expr: gcsift_finding{finding="heap-leak", severity="warning"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.log }}: the live set keeps growing."

      # Allocation stalls are left out: they hold single threads, and can add up to over 100%.
      - alert: JvmOftenStopped
        expr: sum without (reason) (rate(gcsift_stopped_seconds_total{reason!="allocation-stall"}[5m])) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.log }}: stopped for {{ $value | humanizePercentage }} of the time."

      - alert: JvmLongPause
        expr: >
          sum without (kind) (increase(gcsift_pause_seconds_count[5m]))
          - sum without (kind, le) (increase(gcsift_pause_seconds_bucket{le="1.0"}[5m])) > 0.5
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.log }}: a pause took over a second."

      # A live set that may include garbage says too little to wake anyone.
      - alert: JvmHeapNearlyFull
        expr: gcsift_live_set_bytes / gcsift_heap_limit_bytes > 0.9 unless gcsift_live_set_is_upper_bound == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.log }}: live objects fill {{ $value | humanizePercentage }} of -Xmx."

      - alert: JvmRestarting
        expr: increase(gcsift_restarts_total[30m]) > 2.5
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.log }}: restarted three times or more in half an hour."

      # An idle JVM logs nothing, so this asks that it was collecting about once a minute before.
      - alert: JvmFellSilent
        expr: >
          time() - gcsift_last_event_timestamp_seconds > 900
          and sum without (kind) (increase(gcsift_pause_seconds_count[1h] offset 15m)) > 60
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.log }}: no event for 15 minutes. It is idle, hung or gone."

      - alert: GcLogUnread
        expr: increase(gcsift_unread_lines_total[1h]) > 10
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.log }}: gcsift cannot read some lines, so its figures may be low."
