# For `promtool test rules`. One rig of each kind, sampled every minute.
rule_files: [../../examples/monitoring/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="corella",instance="gone"}', values: 0x70}
      - {series: 'corella_healthy{instance="sick"}', values: 0x70}
      - {series: 'corella_uptime_seconds{instance="sick"}', values: 0+60x70}
      - {series: 'corella_solutions_total{instance="sick",outcome="accepted"}', values: 0x70}
      - {series: 'corella_solutions_total{instance="sick",outcome="rejected"}', values: 0+1x70}
      - {series: 'corella_temperature_celsius{instance="sick",device="cuda:0"}', values: 88x70}
      - {series: 'corella_restarts_total{instance="sick",device="cuda:0"}', values: 0+1x70}
      - {series: 'corella_healthy{instance="paused"}', values: 0x70}
      - {series: 'corella_uptime_seconds{instance="paused"}', values: 0+60x70}
      - {series: 'corella_rig_info{instance="paused",state="paused"}', values: 1x70}
      - {series: 'up{job="corella",instance="sound"}', values: 1x68 0 1}
      - {series: 'corella_healthy{instance="sound"}', values: 1x67 0 0 0}
      - {series: 'corella_uptime_seconds{instance="sound"}', values: 0+60x70}
      - {series: 'corella_last_share_timestamp_seconds{instance="sound"}', values: 0+60x70}
      - {series: 'corella_solutions_total{instance="sound",outcome="accepted"}', values: 0+30x70}
      - {series: 'corella_solutions_total{instance="sound",outcome="rejected"}', values: 0+1x70}
      - {series: 'corella_temperature_celsius{instance="sound",device="cuda:0"}', values: 70x70}
      - {series: 'corella_restarts_total{instance="sound",device="cuda:0"}', values: 0x60 1x9}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples:
          - {labels: '{alertname="RigDoesNotAnswer",instance="gone"}', value: 1}
          - {labels: '{alertname="RigHasAProblem",instance="sick"}', value: 1}
          - {labels: '{alertname="NoShareForAnHour",instance="sick"}', value: 1}
          - {labels: '{alertname="SharesAreRejected",instance="sick"}', value: 1}
          - {labels: '{alertname="CardIsHot",instance="sick"}', value: 1}
          - {labels: '{alertname="CardKeepsRestarting",instance="sick"}', value: 1}
