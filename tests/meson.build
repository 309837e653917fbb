cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

support = static_library(
  'support',
  'unit/support.c',
  c_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
  dependencies: [gcsift_library, cmocka],
)
foreach name : ['base', 'chunks', 'dialects', 'grammar', 'properties', 'runs', 'statistics']
  program = executable(
    'test_' + name,
    'unit/test_@0@.c'.format(name),
    link_with: support,
    c_args: '-DFIXTURES="@0@"'.format(meson.current_source_dir() / 'fixtures'),
    dependencies: [gcsift_library, cmocka],
  )
  test(name, program, suite: 'unit', timeout: 300)
endforeach

python = import('python').find_installation()
environment = {'GCSIFT': gcsift.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'}
if get_option('b_sanitize') != 'none'
  environment += {'SANITIZED': '1'}
endif
foreach suite, names : {
  'cli': [
    'check',
    'completions',
    'endings',
    'findings',
    'follow',
    'golden',
    'outputs',
    'project',
    'refusals',
    'shipping',
    'threads',
    'user_grammar',
    'windows',
  ],
  'peers': ['html', 'prometheus'],
}
  foreach name : names
    test(
      name,
      python,
      args: ['-m', 'unittest', 'test_' + name],
      workdir: meson.current_source_dir() / 'cli',
      env: environment,
      depends: gcsift,
      suite: suite,
      timeout: 600,
    )
  endforeach
endforeach

if get_option('fuzzers')
  foreach target : ['input', 'legacy', 'unified', 'openj9']
    executable(
      'fuzz_' + target,
      'fuzz/fuzz.c',
      c_args: '-DFUZZ_TARGET="@0@"'.format(target),
      link_args: '-fsanitize=fuzzer',
      dependencies: gcsift_library,
    )
  endforeach
else
  # So that the fuzzers' source is always compiled and linted.
  static_library(
    'fuzz',
    'fuzz/fuzz.c',
    c_args: '-DFUZZ_TARGET="input"',
    dependencies: gcsift_library,
  )
endif
