import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { runRecordSchema } from '../../src/run/record.ts';
import { claudeEnvironment, codexEnvironment } from '../support/agents.ts';
import { executable, link, skillText } from '../support/files.ts';
import { cloneFromGitHub, startGitHub } from '../support/github.ts';
import { startModelServer } from '../support/model-server.ts';
import { programs } from '../support/programs.ts';
import { exits, scratch } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';

export const runtimes = ['claude-code', 'codex'];

export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 25 });

/** A step of the model that never comes. */
export const hang = () => new Promise(() => {});

/** A step of the model that runs a command line in either agent. */
export const shell = (command) => (body) =>
  body.messages ? { tool: 'Bash', input: { command } } : { tool: 'exec_command', input: { cmd: command } };

export const writeNotes = shell('echo noted > notes.txt');

/** A clone of acme/shop with the skill `notes`, both real agents on PATH, a scripted model, and a stand-in GitHub. */
export async function workshop({ steps = [], files = {}, settings = {}, intercept = () => undefined } = {}) {
  skipWithout('runs');
  const machine = scratch();
  const model = await startModelServer(steps);
  const github = await startGitHub(machine, { intercept });
  const { origin, clone: project } = cloneFromGitHub(machine, 'acme/shop', {
    'README.md': '# Shop\n',
    '.agents/skills/notes/SKILL.md': skillText('notes', { body: 'Take notes on: $ARGUMENTS\n' }),
    ...files,
  });
  const bin = machine.folder('bin', { claude: link(programs.claude), codex: link(programs.codex) });
  Object.assign(machine.env, claudeEnvironment(model.url), codexEnvironment(machine, model.url));
  const gates = machine.folder('gates');
  const configure = (runs) =>
    machine.home.write({
      '.config/skillmoat/settings.json': JSON.stringify({ runs: { open: [gates.path], ...runs } }),
    });
  configure(settings);

  const state = machine.home.folder('.local/state/skillmoat/runs');
  const ids = () => readdirSync(state.path).filter((id) => state.has(`${id}/record.json`));
  /** The record on disk, so that looking at it recovers nothing. */
  const record = (id) => state.readJson(`${id}/record.json`);
  onTestFinished(async () => {
    gates.write({ closed: null });
    for (const id of ids()) if (record(id).phase !== 'done') await project.run('runs', 'cancel', id);
    model.close();
    github.close();
  });

  return {
    machine,
    model,
    github,
    origin,
    project,
    bin,
    state,
    ids,
    record,
    configure,
    /** Runs to the end, and returns a record that fits its schema. */
    async run(code, ...args) {
      return runRecordSchema.parse((await exits(code, project.run('run', '--json', ...args))).json());
    },
    detach: async (...args) => (await exits(0, project.run('run', '--json', '--detach', ...args))).json().id,
    async ended(id) {
      await eventually(() => record(id).phase).toBe('done');
      return record(id);
    },
    pidOf: (id, who) => parseInt(state.readJson(`${id}/progress.json`)[who]),
    tmux: (id, ...words) =>
      execFileSync('tmux', ['-S', 'tmux.sock', ...words], { cwd: state.join(id), encoding: 'utf8' }),
    /** Holds up the first call of git that has these words, until `open`. */
    gateGit(words) {
      const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
      const wait = `mkdir ${gates.join('reached')} 2>/dev/null && while [ -e ${gates.join('closed')} ]; do sleep 0.05; done`;
      gates.write({ closed: 'yes' });
      bin.write({ git: executable(`#!/bin/sh\ncase "$*" in *"${words}"*) ${wait};; esac\nexec ${git} "$@"\n`) });
      return {
        reached: () => eventually(() => gates.has('reached')).toBe(true),
        open: () => gates.write({ closed: null }),
      };
    },
    expectNothingLeft() {
      expect(readdirSync(project.join('..'))).toEqual(['shop']);
      expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
      expect(project.git('branch', '--format=%(refname:short)')).toBe('main');
    },
    pushedBranches: () =>
      origin.git('branch', '--list', 'run/*', '--format=%(refname:short)').split('\n').filter(Boolean),
  };
}
