# Prometheus alert rules for rigs that are scraped under the job name "corella".
groups:
  - name: corella
    rules:
      - alert: RigDoesNotAnswer
        expr: up{job="corella"} == 0
        for: 3m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer."}
      - alert: RigHasAProblem
        expr: corella_healthy == 0 unless on (instance) corella_rig_info{state="paused"}
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} has a problem. Its /health names it."}
      - alert: NoShareForAnHour
        expr: >
          (time() - corella_last_share_timestamp_seconds > 3600
           or (corella_uptime_seconds > 3600 unless corella_last_share_timestamp_seconds))
          unless on (instance) corella_rig_info{state="paused"}
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} has had no share accepted for an hour."}
      - alert: SharesAreRejected
        expr: >
          sum by (instance) (increase(corella_solutions_total{outcome="rejected"}[30m]))
          > 2 + 0.1 * sum by (instance) (increase(corella_solutions_total{outcome="accepted"}[30m]))
        labels: {severity: warning}
        annotations: {summary: "The pool rejects many shares of {{ $labels.instance }}."}
      - alert: CardIsHot
        expr: corella_temperature_celsius >= 85
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.device }} of {{ $labels.instance }} is hot."}
      - alert: CardKeepsRestarting
        expr: increase(corella_restarts_total[1h]) > 3
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.device }} of {{ $labels.instance }} keeps failing. Undo any overclocking."}
