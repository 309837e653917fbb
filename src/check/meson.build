library_sources += files(
  'budget.c',
  'comparison.c',
  'gate.c',
  'heap_choice.c',
  'rank_test.c',
  'side_differences.c',
  'verdicts.c',
)
