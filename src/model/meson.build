library_sources += files(
  'event.c',
  'event_snapshot.c',
  'histogram.c',
  'input_counts.c',
  'metrics.c',
  'names.c',
  'run.c',
  'series.c',
  'step.c',
  'stop_windows.c',
  'tally.c',
)
