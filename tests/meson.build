# Every test_* file in these folders is a test of the folder's suite. Configure again to find a new
# one; scripts/test.sh always does.
#   unit/   cmocka, against the library
#   cli/    Python, against the program
#   peers/  the same, with a browser, a Prometheus or a JVM
cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

fs = import('fs')
python = import('python').find_installation()
here = meson.current_source_dir()
fixtures = '-DFIXTURES="@0@"'.format(here / 'fixtures')

support = static_library(
  'support',
  'unit/support.c',
  c_args: fixtures,
  dependencies: [gcsift_library, cmocka],
)

environment = {
  'CMOCKA_MESSAGE_OUTPUT': 'TAP',
  'GCSIFT': gcsift.full_path(),
  'PYTHONDONTWRITEBYTECODE': '1',
}
if get_option('b_sanitize') != 'none'
  environment += {'SANITIZED': '1'}
endif

find_tests = run_command('sh', '-c', 'cd "$0" && ls unit/test_*.c */test_*.py', here, check: true)
foreach file : find_tests.stdout().split()
  if file.endswith('.c')
    program = executable(
      fs.stem(file),
      file,
      c_args: fixtures,
      link_with: support,
      dependencies: [gcsift_library, cmocka],
    )
    arguments = []
  else
    program = python
    arguments = files('cli/tap.py', file)
  endif
  test(
    fs.stem(file).substring(5),
    program,
    args: arguments,
    env: environment,
    depends: gcsift,
    protocol: 'tap',
    suite: fs.parent(file),
    timeout: 600,
  )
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
