library_sources += files(
  'fleet.c',
  'http_clients.c',
  'http_server.c',
  'jvm_life.c',
  'recent_findings.c',
  'scrape.c',
  'series_names.c',
)
