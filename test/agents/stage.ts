import { onTestFinished } from 'vitest';
import { adapterOf } from '../../src/agents/registry.ts';
import { runRecordSchema } from '../../src/run/record.ts';
import { link, skillText } from '../support/files.ts';
import { startModelServer } from '../support/model-server.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';
import type { drivers } from './driver.ts';

/** A scratch machine with one real agent on PATH. Its model follows `script`, which a test fills as it goes. */
export async function stage(agent: (typeof drivers)[number]) {
  const machine = scratch();
  const { project, home } = machine;
  machine.folder('origin.git').git('init', '-q', '--bare', '--template=');
  project.git('remote', 'add', 'origin', `${machine.root}/origin.git`);
  const script = [];
  const next = (body) => {
    const step = script.shift() ?? { text: 'done' };
    return typeof step === 'function' ? step(body) : step;
  };
  const model = await startModelServer(Array(200).fill(next));
  onTestFinished(model.close);
  const { program } = adapterOf(agent.id);
  machine.folder('bin', { [program]: link(agent.program) });
  Object.assign(machine.env, agent.connect(machine, model.url));
  const prices = { [agent.model]: { input: 1, output: 10 } };
  home.write({ '.config/skillmoat/settings.json': JSON.stringify({ runs: { prices } }) });

  return {
    machine,
    project,
    home,
    model,
    script,
    folderOf: (name) => project.join('.agents/skills', name),
    /** Installs skills, given by name with the options of `skillText`. */
    install(skills, ...flags) {
      const files = Object.entries(skills).map(([name, options]) => [`${name}/SKILL.md`, skillText(name, options)]);
      const source = machine.folder(`source${flags.join('')}`, Object.fromEntries(files));
      return succeeds(project.run('add', source.path, '-y', '-a', agent.id, 'universal', ...flags));
    },
    guardOn: async () => (await succeeds(project.run('guard', 'on', '--trust', '-a', agent.id, '--json'))).json(),
    guardStatus: async () =>
      (await project.run('guard', 'status', '--json')).json().agents.find((each) => each.agent === agent.id),
    /** One turn of the agent's own, as its user would script it. */
    turn(prompt, steps, ...args) {
      // On Windows only Claude Code runs the tests' lines in bash.
      if (agent.id !== 'claude-code') skipWithout('posixShell');
      script.push(...steps);
      return project.start(agent.program, [...agent.unattended(prompt), ...args], { env: { PWD: project.path } }).done;
    },
    /** A run of the project as it stands, to its end. Resolves to its record. */
    async run(code, words, steps = []) {
      skipWithout('runs');
      script.push(...steps);
      project.commit();
      project.git('push', '-q', 'origin', 'main');
      const running = project.run('run', ...words, '--json', '--profile', agent.id);
      return runRecordSchema.parse((await exits(code, running)).json());
    },
    /** Those of these files that are there. */
    made: (...paths) => paths.filter((path) => project.has(path)),
  };
}
