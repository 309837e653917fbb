library_sources += files(
  'choice.c',
  'date.c',
  'failure.c',
  'handoff.c',
  'map.c',
  'memory.c',
  'text.c',
  'threads.c',
  'units.c',
  'zone.c',
)
