library_sources += files(
  'bytes.c',
  'gzip.c',
  'input_files.c',
  'lines.c',
  'rotation.c',
  'unpack.c',
  'utf16.c',
  'wrapper.c',
)
