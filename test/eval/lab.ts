import { onTestFinished } from 'vitest';
import { adapterOf } from '../../src/agents/registry.ts';
import { drivers } from '../agents/driver.ts';
import { link, skillText } from '../support/files.ts';
import { startModelServer } from '../support/model-server.ts';
import { exits, scratch } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';

export const claude = drivers.find(({ id }) => id === 'claude-code');

export const skillBody = 'The-text-of-the-skill.\n';

/** The files of a skill with tests. */
export function testedSkill({ cases = null, triggers = null, files = {}, ...manifest } = {}) {
  return {
    'SKILL.md': skillText('notes', { body: skillBody, ...manifest }),
    ...(cases && { 'evals/evals.json': JSON.stringify({ evals: cases }) }),
    ...(triggers && { 'evals/triggers.json': JSON.stringify(triggers) }),
    ...files,
  };
}

/**
 * A scratch machine with one real agent on PATH. Runs go side by side, so its model has no script to step through: `work`
 * gets a request's text and gives all steps of that conversation, and `grade` gives the answer to a grader's.
 */
export async function lab(
  agent = claude,
  { work = (_text) => [], grade = (_text) => ({ text: 'done' }) as object } = {},
) {
  skipWithout('runs');
  const machine = scratch();
  const requests = { work: [], grader: [] };
  const isGrader = (text) => text.includes("Grade an assistant's work");
  const next = (body) => {
    const text = JSON.stringify(body);
    requests[isGrader(text) ? 'grader' : 'work'].push(text);
    if (isGrader(text)) return grade(text);
    const step = work(text)[new Set(text.match(/"(toolu|call)_\d+/g)).size] ?? { text: 'done' };
    return typeof step === 'function' ? step() : step;
  };
  const onlyGrading = (body) => (isGrader(JSON.stringify(body)) ? next(body) : { text: 'done' });
  const model = await startModelServer(Array(1000).fill(next), onlyGrading);
  onTestFinished(model.close);
  const { program, machine: managed } = adapterOf(agent.id);
  machine.folder('bin', { [program]: link(agent.program) });
  Object.assign(machine.env, agent.connect(machine, model.url), { [managed.variable]: `${machine.root}/managed` });
  const prices = { [agent.model]: { input: 1, output: 10 } };
  machine.home.write({ '.config/skillmoat/settings.json': JSON.stringify({ runs: { prices } }) });
  const desk = machine.folder('desk');
  return {
    machine,
    requests,
    /** A folder that is in no repository. */
    desk,
    evaluate: async (code, ...args) =>
      (await exits(code, desk.run('eval', '--json', '--agent', agent.id, ...args))).json(),
  };
}

export const graded = (...grades) => ({
  text: JSON.stringify({
    grades: grades.map(([passed, quote], index) => ({ statement: index + 1, passed, quote, reason: 'So it is.' })),
  }),
});
