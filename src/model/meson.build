library_sources += files(
  'event.c',
  'event_snapshot.c',
  'input_counts.c',
  'metrics.c',
  'names.c',
  'run.c',
  'step.c',
  'totals/histogram.c',
  'totals/occupancy.c',
  'totals/series.c',
  'totals/stop_windows.c',
  'totals/tally.c',
)
