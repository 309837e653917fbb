library_sources += files(
  'bulk.c',
  'keys.c',
  'read.c',
  'read_account.c',
  'read_state.c',
  'restorer.c',
  'write.c',
  'write_state.c',
)
