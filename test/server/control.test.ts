import { describe, expect, test } from 'vitest';
import { runCases } from './control/run.cases.ts';
import { runnerCases } from './control/runner.cases.ts';
import { streamCases } from './control/stream.cases.ts';
import { onEachEngine, sharedTeam } from './engines.ts';

onEachEngine((engine) => {
  const team = sharedTeam(engine);
  describe('runners and projects', () => runnerCases(team));
  describe('runs', () => runCases(team));
  describe('logs and terminals', () => streamCases(team));
  test('none of this logged an error', () => expect(team.output.stderr).not.toContain('"level":"error"'));
});
