// npm run bench -- install REPOSITORY [--skill NAME] [--runs N] [--only TEXT]
// Times Skillmoat, scan included, and the `skills` CLI in turn, on a local clone of a real repository and on generated ones.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createMachine } from '../test/support/machine.ts';
import { programs } from '../test/support/programs.ts';
import { generatedSkills } from './generated-skills.ts';
import { median, peakMemory, printHardware, printTable, timeProgram } from './measure.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    skill: { type: 'string', default: 'pdf' },
    runs: { type: 'string', default: '7' },
    only: { type: 'string', default: '' },
  },
});
if (!positionals[0]) throw new Error('name a git repository of skills, such as a clone of anthropics/skills');

const machine = createMachine();
const real = `file://${machine.root}/real.git`;
machine.home.git(
  'clone',
  '-q',
  '--bare',
  '--no-local',
  '--depth=1',
  existsSync(positionals[0]) ? resolve(positionals[0]) : positionals[0],
  `${machine.root}/real.git`,
);

const repositories = new Map();
function generated(count, label = 'generated') {
  const name = `${label}-${count}.git`;
  if (!repositories.has(name)) {
    repositories.set(name, machine.repository(name, generatedSkills(count)));
    repositories.get(name).git('gc', '-q');
  }
  return repositories.get(name);
}

/** One program with a home and a project of its own. Both Node programs run on the same Node. */
function tool(name, command, { approve, restore }) {
  const [home, cwd] = [join(machine.root, `${name}-home`), join(machine.root, `${name}-project`)];
  const options = {
    cwd,
    env: {
      ...machine.env,
      HOME: home,
      GIT_CONFIG_GLOBAL: machine.home.join('.gitconfig'),
      DISABLE_TELEMETRY: '1',
    },
  };
  const erase = (...paths) => paths.forEach((path) => rmSync(path, { recursive: true, force: true }));
  return {
    cwd,
    restore,
    add: (source, ...flags) => ['add', source, ...flags, ...approve],
    time: (args) => timeProgram([...command, ...args], options),
    memory: (args) => peakMemory([...command, ...args], options),
    /** Empties the project and the state, and for a cold run the cache. */
    reset(cache, from?) {
      erase(cwd, cache === 'cold' ? home : join(home, '.local'));
      machine.folder(home);
      if (from) cpSync(from, cwd, { recursive: true });
      else machine.repository(cwd);
    },
    installed: () =>
      ['.agents', '.claude']
        .map((top) => join(cwd, top, 'skills'))
        .filter(existsSync)
        .flatMap((folder) => readdirSync(folder))
        .filter((entry) => !entry.startsWith('.')).length,
  };
}

const ours = tool('skillmoat', [programs.node24, programs.skillmoat], {
  approve: ['-y', '--accept'],
  restore: ['install', '--accept'],
});
const peer = tool('skills', [programs.node24, programs.peer], { approve: ['-y'], restore: ['experimental_install'] });

/** Each kind of work sets a tool up, and returns the words to time and what to do before each run. */
const adding =
  (cache, source, ...flags) =>
  (it) => ({ args: it.add(source(), ...flags), before: () => it.reset(cache) });

const inProject = (count, args) => (it) => {
  it.reset('cold');
  it.time(it.add(generated(count).url, '-a', 'codex'));
  // A file is trusted by its size and times only once it is two seconds old.
  spawnSync('sleep', ['2']);
  return { args, before() {} };
};

const fromSaved = (it, cache, args) => {
  const saved = `${it.cwd}-saved`;
  rmSync(saved, { recursive: true, force: true });
  cpSync(it.cwd, saved, { recursive: true });
  return { args, before: () => it.reset(cache, saved) };
};

const restoring = (cache) => (it) => {
  it.reset('cold');
  it.time(it.add(real, '-a', 'codex'));
  rmSync(join(it.cwd, '.agents'), { recursive: true });
  return fromSaved(it, cache, it.restore);
};

let revision = 1;
const updating = (it) => {
  const repository = generated(20, it === ours ? 'stale-a' : 'stale-b');
  return {
    args: ['update', '-y'],
    before() {
      it.reset('cold');
      it.time(it.add(repository.url, '-a', 'codex'));
      repository.commit(generatedSkills(20, ++revision));
    },
    verify: () =>
      machine.folder(it.cwd).read('.agents/skills/skill-19/SKILL.md') === repository.read('skills/skill-19/SKILL.md'),
  };
};

const one = ['-s', values.skill, '-a', 'claude-code'];
const work = [
  ['list, 20 skills', 2, inProject(20, ['list'])],
  ['list, 1,000 skills', 5, inProject(1000, ['list'])],
  ['add one real skill, cold', 2, adding('cold', () => real, ...one)],
  ['add one real skill, warm', 4, adding('warm', () => real, ...one)],
  ['add all real skills, one agent, cold', 1, adding('cold', () => real, '-a', 'claude-code')],
  ['add all real skills, one agent, warm', 2.5, adding('warm', () => real, '-a', 'claude-code')],
  ['add all real skills, default agents, cold', 6, adding('cold', () => real)],
  ['add 1,000 skills, one agent, cold', 2, adding('cold', () => generated(1000).url, '-a', 'claude-code')],
  ['install all real skills, cold', 6, restoring('cold')],
  ['install all real skills, warm', 25, restoring('warm')],
  ['check, 1,000 skills', 3, inProject(1000, ['check'])],
  ['update, 20 stale skills', 10, updating],
];

const rows = [['work', 'skillmoat ms', 'peer ms', 'times faster', 'target', 'skillmoat MB', 'peer MB']];
try {
  for (const [label, target, setUp] of work.filter(([label]) => new RegExp(values.only).test(label))) {
    console.error(label);
    const sides = [ours, peer].map((it) => ({ it, times: [], ...setUp(it) }));
    // The first run of each warms the disk and the cache, and the second measures memory. The rest alternate.
    const memory = sides.map(({ it, args, before }) => (before(), it.time(args), before(), it.memory(args)));
    for (let run = 0; run < Number(values.runs); run++) {
      for (const { it, args, before, verify = () => it.installed() > 0, times } of sides) {
        before();
        times.push(it.time(args).ms);
        if (!verify()) throw new Error(`${label}: ${args.join(' ')} did not do the work`);
      }
    }
    const [mine, theirs] = sides.map(({ times }) => median(times));
    rows.push([label, mine, theirs, theirs / mine, target, ...memory]);
  }
} finally {
  machine.dispose();
}
printHardware();
printTable(rows);
