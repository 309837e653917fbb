library_sources += files(
  'busiest.c',
  'concurrent.c',
  'costs.c',
  'generations.c',
  'regions.c',
  'sizing.c',
  'workload.c',
)
