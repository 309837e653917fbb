library_sources += files(
  'follow.c',
  'followed_log.c',
  'follower.c',
  'jvm_process.c',
  'log_finder.c',
  'log_probe.c',
)
