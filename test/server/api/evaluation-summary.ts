export const summary = {
  passed: true,
  conclusion: 'No case was run.',
  triggers: { passed: 2, total: 2 },
  cases: { passed: 0, total: 0 },
  withSkill: null,
  baseline: null,
  difference: null,
  effect: null,
  regressions: 0,
  errors: 0,
};
