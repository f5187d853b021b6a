import { casesPath, triggerPaths } from './suite.ts';

const starterCase = {
  id: 1,
  prompt: 'Write a request here, as a user would type it.',
  expected_output: 'Say what a good result is like.',
  files: [],
  assertions: ['Write one thing that must be true of the result.', { type: 'file_exists', path: 'result.md' }],
};

const starterQueries = [
  { query: 'Write a request here that needs this skill, without naming it.', should_trigger: true },
  { query: 'Write a request here that looks similar, but needs something else.', should_trigger: false },
];

/** The test files of a new skill, by their path in it. */
export function starterTests(name: string): Record<string, string> {
  const text = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
  return { [casesPath]: text({ skill_name: name, evals: [starterCase] }), [triggerPaths[0]!]: text(starterQueries) };
}

export function isStarterPrompt(prompt: string): boolean {
  return prompt === starterCase.prompt || starterQueries.some(({ query }) => query === prompt);
}
