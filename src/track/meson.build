library_sources += files(
  'clock.c',
  'gc_ids.c',
  'join.c',
  'symptoms.c',
  'timeline.c',
  'tracker.c',
  'window.c',
)
