# The program prints its own completions, so a cross build that cannot run it installs none.
if not meson.can_run_host_binaries()
  subdir_done()
endif

foreach script : [
  {'shell': 'bash', 'name': 'gcsift', 'folder': 'bash-completion/completions'},
  {'shell': 'fish', 'name': 'gcsift.fish', 'folder': 'fish/vendor_completions.d'},
  {'shell': 'zsh', 'name': '_gcsift', 'folder': 'zsh/site-functions'},
]
  custom_target(
    script['shell'] + '-completions',
    output: script['name'],
    command: [gcsift, '--completions', script['shell']],
    capture: true,
    install: true,
    install_dir: share / script['folder'],
  )
endforeach
