project(
  'gcsift',
  'c',
  version: '1.0.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'b_lto=true', 'warning_level=2'],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  # For timegm, tm_gmtoff and the like, which every C library has but older standards lack.
  '-D_DEFAULT_SOURCE',
  '-D_DARWIN_C_SOURCE',
  '-DGCSIFT_VERSION="@0@"'.format(meson.project_version()),
  compiler.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wpedantic',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-sign-conversion',
    # Members left out of an initialiser are meant to be zero.
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

static = get_option('static')
# The shared libarchive brings libxml2, ICU and the C++ library, which triple the time to start.
# Its tar and zip readers need none of them, so they are linked in where that is possible.
archive = dependency('libarchive', static: static)
archive_parts = [
  compiler.find_library('archive', static: true, required: false),
  dependency('nettle', required: false),
]
if not static and get_option('embed_libarchive') and archive_parts[0].found() and compiler.links(
  '''#include <archive.h>
  int main(void)
  {
    struct archive *a = archive_read_new();
    return archive_read_support_format_tar(a) + archive_read_support_format_zip_seekable(a);
  }''',
  dependencies: archive_parts,
  args: ['-lz', '-lzstd', '-llzma', '-lbz2'],
  name: 'libarchive without its optional libraries',
)
  archive = declare_dependency(dependencies: archive_parts)
endif
libraries = [
  archive,
  dependency('libpcre2-8', static: static),
  dependency('jansson', version: '>=2.13', static: static),
  dependency('zlib', static: static),
  dependency('libzstd', static: static),
  dependency('liblzma', static: static),
  compiler.find_library('bz2', has_headers: 'bzlib.h', static: static),
  compiler.find_library('csv', has_headers: 'csv.h', static: static),
  dependency('libevent_core', version: '>=2.1', static: static),
  dependency('libevent_extra', version: '>=2.1', static: static),
  dependency('iconv'),
  dependency('threads'),
  compiler.find_library('m', required: false),
]

subdir('grammars')
subdir('src')

gcsift = executable(
  'gcsift',
  cli_sources,
  dependencies: gcsift_library,
  link_args: static ? ['-static'] : [],
  install: true,
)

share = get_option('datadir')
install_man('man/gcsift.1', 'man/gcsift-grammar.5')
install_subdir('schemas', install_dir: share / 'gcsift')
install_subdir('dashboards', install_dir: share / 'gcsift')
install_subdir('deploy', install_dir: share / 'gcsift')
install_subdir('docs', install_dir: share / 'doc/gcsift', strip_directory: true)

subdir('completions')
subdir('tests')
