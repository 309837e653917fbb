library_sources += files(
  'choice.c',
  'date.c',
  'failure.c',
  'map.c',
  'memory.c',
  'text.c',
  'units.c',
  'zone.c',
)
