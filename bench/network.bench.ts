// npm run bench -- network [--runs N] [--only TEXT] REPOSITORY@SKILL...
// Times a first `add`, scan and dependencies included, beside the `skills` CLI, from a host 40 ms and 100 Mbit/s away.
// Each REPOSITORY is a checked-out folder. `check` and `update` are timed over 20 generated sources.
// The peer updates one source at a time, so that case takes minutes; `--only 'one|all|check'` leaves it out.
import { readdirSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createMachine } from '../test/support/machine.ts';
import { programs } from '../test/support/programs.ts';
import { startDistantHost } from './distant-host.ts';
import { generatedSkills } from './generated-skills.ts';
import { median, printHardware, printTable } from './measure.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' }, only: { type: 'string', default: '' } },
});
const machine = createMachine();
const served = machine.folder('served');
const host = await startDistantHost(served.path);
const sourceCount = 20;

/** Serves a folder's files as one commit, packed as a host would have it. */
function serve(name, from) {
  const git = (...args) => served.git(`--git-dir=${served.join(`${name}.git`)}`, ...args);
  git('init', '-q', '--bare', '-b', 'main');
  git(`--work-tree=${from}`, 'add', '--all', '--force');
  git(`--work-tree=${from}`, 'commit', '-qm', 'Serve');
  git('repack', '-adq');
  return `${host.url}/${name}.git`;
}

/** One program with a home and a project of its own. Both run on the same Node. */
function tool(name, program, approve) {
  const [home, cwd] = [join(machine.root, `${name}-home`), join(machine.root, `${name}-project`)];
  const env = { HOME: home, GIT_CONFIG_GLOBAL: machine.home.join('.gitconfig'), DISABLE_TELEMETRY: '1' };
  return {
    name,
    add: (source, ...flags) => ['add', source, '-a', 'claude-code', ...flags, ...approve],
    reset() {
      for (const path of [home, cwd]) rmSync(path, { recursive: true, force: true });
      machine.folder(home);
      machine.repository(cwd);
    },
    async time(args, codes = [0]) {
      const start = performance.now();
      const outcome = await machine.folder(cwd).start(programs.node24, [program, ...args], { env }).done;
      if (!codes.includes(outcome.code))
        throw new Error(`${name} ${args.join(' ')}\n${outcome.stderr}${outcome.stdout}`);
      return performance.now() - start;
    },
    installed: () => readdirSync(join(cwd, '.claude/skills')).filter((name) => !name.startsWith('.')).length,
    read: (path) => machine.folder(cwd).read(path),
  };
}

// With --force every skill goes in, as with the peer, whatever its verdict.
const tools = [tool('skillmoat', programs.skillmoat, ['-y', '--force']), tool('skills', programs.peer, ['-y'])];

/** `before` prepares a run and gives its words. The first run of each tool only warms the disk; the rest alternate. */
async function compare(label, before, verify = (_it) => {}) {
  if (!new RegExp(values.only).test(label)) return [];
  const sides = tools.map((it) => ({ it, times: [], traffic: host.traffic(), skills: 0 }));
  for (let run = 0; run <= Number(values.runs); run++) {
    for (const side of sides) {
      const args = await before(side.it);
      host.traffic();
      const ms = await side.it.time(args, [0, 3]);
      verify(side.it);
      console.error(`${label}: ${side.it.name} ${Math.round(ms)} ms`);
      Object.assign(side, { traffic: host.traffic(), skills: side.it.installed() });
      if (run > 0) side.times.push(ms);
    }
  }
  const [ours, theirs] = sides.map(({ times }) => median(times));
  const both = (read) => sides.map(read).join(' / ');
  const traffic = ['connections', 'requests', 'kilobytes'].map((key) => both(({ traffic }) => traffic[key]));
  return [[label, ours, theirs, theirs / ours, both(({ skills }) => skills), ...traffic]];
}

async function firstAdds() {
  const rows = [];
  for (const [at, typed] of positionals.entries()) {
    const [, path, skill] = /^(.*)@([^@]+)$/.exec(typed);
    const source = serve(`real-${at}`, resolve(path));
    for (const [kind, flags] of Object.entries({ one: ['-s', skill], all: [] }))
      rows.push(...(await compare(`${basename(path)}, ${kind}`, (it) => (it.reset(), it.add(source, ...flags)))));
  }
  return rows;
}

/** Each source has one skill. For `update`, each has a new commit before each run. */
async function manySources() {
  if (!['check', 'update'].some((label) => new RegExp(values.only).test(label))) return [];
  const manifest = (at) => `skills/skill-${at}/SKILL.md`;
  let revision = 1;
  const onlySkill = (at) =>
    Object.fromEntries(
      Object.entries(generatedSkills(sourceCount, revision)).filter(([path]) => path.startsWith(`skills/skill-${at}/`)),
    );
  const sources = Array.from({ length: sourceCount }, (_, at) => machine.repository(`source-${at}`, onlySkill(at)));
  const addresses = sources.map(({ url }, at) => {
    served.git('clone', '-q', '--bare', url, `source-${at}.git`);
    return `${host.url}/source-${at}.git`;
  });
  for (const it of tools) {
    it.reset();
    for (const address of addresses) await it.time(it.add(address));
  }
  const updating = () => {
    revision++;
    sources.forEach((source, at) => {
      source.commit(onlySkill(at));
      source.git('push', '-q', served.join(`source-${at}.git`), 'HEAD');
    });
    return ['update', '-y'];
  };
  const isUpdated = (it) => {
    if (sources.some((source, at) => it.read(`.claude/${manifest(at)}`) !== source.read(manifest(at))))
      throw new Error(`${it.name} did not update every skill`);
  };
  return [
    ...(await compare(`check, ${sourceCount} sources`, () => ['check'])),
    ...(await compare(`update, ${sourceCount} sources`, updating, isUpdated)),
  ];
}

try {
  const adds = await firstAdds();
  const rows = [...adds, ...(await manySources())];
  printHardware();
  printTable([['', 'skillmoat ms', 'peer ms', 'times faster', 'skills', 'connections', 'requests', 'kB'], ...rows]);
  const mean = Math.exp(adds.reduce((sum, row) => sum + Math.log(row[3]), 0) / adds.length);
  if (adds.length > 0) console.log(`Geometric mean of the first adds: ${mean.toFixed(2)}`);
} finally {
  host.stop();
  machine.dispose();
}
