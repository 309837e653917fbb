cli_sources = files(
  'check.c',
  'compare.c',
  'events.c',
  'help.c',
  'input_set.c',
  'main.c',
  'options.c',
  'output.c',
  'report.c',
  'terminal.c',
  'timeline.c',
)
