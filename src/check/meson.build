library_sources += files(
  'budget.c',
  'comparison.c',
  'explanation.c',
  'gate.c',
  'gated.c',
  'heap_choice.c',
  'rank_test.c',
  'roles.c',
  'side_differences.c',
  'sides.c',
  'verdicts.c',
)
