library_sources += files(
  'date.c',
  'failure.c',
  'map.c',
  'memory.c',
  'text.c',
  'units.c',
)
