library_sources += files(
  'budget.c',
  'comparison.c',
  'gate.c',
  'rank_test.c',
  'side_differences.c',
  'verdicts.c',
)
