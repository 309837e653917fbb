library_sources += files(
  'jvm_logs.c',
  'relay.c',
)
