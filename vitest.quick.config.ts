import { defineConfig } from 'vitest/config';
import all from './vitest.config.ts';

/** The tests that need no agent, browser or PostgreSQL, and take seconds each: for use between commits. */
const include = [
  'test/{archive,grant,policy,settings,shell,skill,text,vet}/**/*.test.ts',
  'test/docs/{command-reference,links}.test.ts',
  'test/cli/usage.test.ts',
  'test/agents/adapters.test.ts',
  'test/package/export-names.test.ts',
  'test/install/add.test.ts',
  'test/guard/decisions.test.ts',
  'test/server/{control-rules,http}.test.ts',
];

const slow = ['test/vet/report.test.ts', 'test/policy/at-use.test.ts'];

export default defineConfig({ test: { ...all.test, include, exclude: [...all.test.exclude, ...slow] } });
