built_in_rules = custom_target(
  input: grammar_files,
  output: 'built_in_rules.c',
  command: [find_program('../scripts/compile-grammars.py'), '@INPUT@'],
  capture: true,
)
page_files = custom_target(
  input: files(
    'report/html/page.css',
    'report/html/scripts/format.js',
    'report/html/scripts/model.js',
    'report/html/scripts/plot.js',
    'report/html/scripts/charts.js',
    'report/html/scripts/timeline.js',
    'report/html/scripts/page.js',
  ),
  output: 'page.c',
  command: [find_program('../scripts/embed.sh'), 'embedded_page', '@INPUT@'],
  capture: true,
)

library_sources = [built_in_rules, page_files]
subdir('base')
subdir('check')
subdir('cli')
subdir('diagnose')
subdir('follow')
subdir('record')
subdir('io')
subdir('model')
subdir('parse')
subdir('pipeline')
subdir('report')
subdir('saved')
subdir('serve')
subdir('size')
subdir('track')

library = static_library('gcsift-core', library_sources, dependencies: libraries)
gcsift_library = declare_dependency(
  link_with: library,
  include_directories: '.',
  dependencies: libraries,
)
