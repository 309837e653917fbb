library_sources += files(
  'file_order.c',
  'file_tail.c',
  'follow.c',
  'jvm_demux.c',
  'load.c',
  'reader.c',
  'relay.c',
  'senders.c',
  'workers.c',
)
