import { expect, test } from 'vitest';
import { parsePolicy, parseTeamPolicy } from '../../src/policy/parse-policy.ts';
import { checkPolicy } from '../../src/server/settings/check-policy.ts';

test.each([
  ['command:rm, command:ls', ['command:rm', 'command:ls']],
  ['command:rm,ls; autorun', ['command:rm', 'command:ls', 'autorun']],
  ['env:AWS_* host:*.example.invalid', ['env:AWS_*', 'host:*.example.invalid']],
  ['read:~/Plans, old/*', ['read:~/Plans, old/*']],
  ['read:~/how to write*', ['read:~/how to write*']],
  ['act:publish:npm publish', ['act:publish:npm publish']],
])('%j forbids %j, in a file, from a team and through the API', (entry, patterns) => {
  const text = JSON.stringify({ forbiddenCapabilities: [entry], notRunnable: ['deploy, cs-*'] });
  const policy = { forbiddenCapabilities: patterns, notRunnable: ['deploy', 'cs-*'] };
  expect([parsePolicy('file', text), parseTeamPolicy('file', text), checkPolicy(text)]).toEqual([
    policy,
    policy,
    policy,
  ]);
});

test('blank text is no way to remove the policy of a team', () => {
  expect(() => checkPolicy(' \n')).toThrow('the policy is blank');
  expect(() => checkPolicy('{\n"a" 1}')).toThrow('line 2 of the policy is not valid JSON');
});
