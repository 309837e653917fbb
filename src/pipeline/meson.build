library_sources += files(
  'chunks.c',
  'file_order.c',
  'file_tail.c',
  'first_stamp.c',
  'jvm_demux.c',
  'line_order.c',
  'load.c',
  'reader.c',
  'seam.c',
  'senders.c',
  'workers.c',
)
