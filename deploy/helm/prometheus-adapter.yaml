# Values for prometheus-adapter's own chart. They give the autoscaler its two metrics.
rules:
  custom:
    - seriesQuery: syrinx_queue_seconds{namespace!="",pod!=""}
      resources: &pods
        overrides:
          namespace: { resource: namespace }
          pod: { resource: pod }
      metricsQuery: sum by (<<.GroupBy>>) (avg_over_time(<<.Series>>{<<.LabelMatchers>>}[1m]))
    - seriesQuery: syrinx_call_load{namespace!="",pod!=""}
      resources: *pods
      metricsQuery: max by (<<.GroupBy>>) (avg_over_time(<<.Series>>{<<.LabelMatchers>>}[1m]))
