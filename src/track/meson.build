library_sources += files(
  'charging.c',
  'clock.c',
  'coverage.c',
  'edge_keeper.c',
  'gc_ids.c',
  'heritage.c',
  'join.c',
  'links.c',
  'symptoms.c',
  'timeline.c',
  'tracker.c',
  'window.c',
)
