library_sources += files(
  'advice.c',
  'caveats.c',
  'findings.c',
  'incident_view.c',
  'judges.c',
  'leak.c',
  'summary.c',
)
