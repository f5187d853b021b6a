import { describe, expect, test } from 'vitest';
import { budgetCases } from './control/budget.cases.ts';
import { runCases } from './control/run.cases.ts';
import { runnerCases } from './control/runner.cases.ts';
import { scheduleCases } from './control/schedule.cases.ts';
import { skillCases } from './control/skill.cases.ts';
import { streamCases } from './control/stream.cases.ts';
import { triggerCases } from './control/trigger.cases.ts';
import { onEachEngine, sharedTeam } from './engines.ts';

onEachEngine((engine) => {
  const team = sharedTeam(engine);
  describe('runners and projects', () => runnerCases(team));
  describe('runs', () => runCases(team));
  describe('logs and terminals', () => streamCases(team));
  describe("a project's skills", () => skillCases(team));
  describe('budgets', () => budgetCases(team));
  describe('schedules', () => scheduleCases(team));
  describe('triggers', () => triggerCases(team));
  test('none of this logged an error', () => expect(team.output.stderr).not.toContain('"level":"error"'));
});
