embedded_sources = []
foreach name, inputs : {
  'grammars': grammar_files,
  'page': files(
    'report/html/page.css',
    'report/html/scripts/format.js',
    'report/html/scripts/model.js',
    'report/html/scripts/plot.js',
    'report/html/scripts/charts.js',
    'report/html/scripts/timeline.js',
    'report/html/scripts/page.js',
  ),
}
  embedded_sources += custom_target(
    input: inputs,
    output: name + '.c',
    command: [embed, 'embedded_' + name, '@INPUT@'],
    capture: true,
  )
endforeach

library_sources = []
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

library = static_library('gcsift-core', library_sources, embedded_sources, dependencies: libraries)
gcsift_library = declare_dependency(
  link_with: library,
  include_directories: '.',
  dependencies: libraries,
)
