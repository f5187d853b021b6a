import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { appendEntry, logPath } from '../../src/guard/log.ts';
import { runFiles } from '../../src/run/store.ts';
import { createContext } from '../../src/settings/context.ts';
import { claudeEnvironment } from '../../test/support/agents.ts';
import { link, skillText } from '../../test/support/files.ts';
import { cloneFromGitHub, startGitHub } from '../../test/support/github.ts';
import { createMachine, type Folder } from '../../test/support/machine.ts';
import { startModelServer } from '../../test/support/model-server.ts';
import { programs } from '../../test/support/programs.ts';
import { startTeam } from '../../test/support/server.ts';
import { generatedSkills } from '../generated-skills.ts';

/** Where a command runs, and the variables that it gets beyond the machine's. */
export interface Place {
  folder: Folder;
  env?: Record<string, string>;
}

/** One piece of work, as a command, as a call of the library, or as both. */
export interface Case {
  /** Tells apart the cases of one command. */
  note?: string;
  place: () => Place | Promise<Place>;
  /** The command and its arguments. A function gets what `before` gave, or else the place. */
  words?: string | ((given) => string);
  call?: [name: string, options?: object | ((given) => object)];
  /** Not timed. Each gets the place; `after` also gets what a call returned. */
  before?: (place) => unknown;
  after?: (place, result) => unknown;
}

export type World = ReturnType<typeof createWorld>;

/** A machine on which everything comes `size` times. Each place is made when it is first asked for. */
export function createWorld(size: number) {
  const machine = createMachine();
  machine.home.write({ '.claude/settings.json': '{}', '.codex/config.toml': '' });
  const context = createContext({ env: machine.env });
  const endings: (() => unknown)[] = [machine.dispose];
  const skills = generatedSkills(size);
  const erase = (...paths) => paths.forEach((path) => rmSync(path, { recursive: true, force: true }));

  async function run({ folder, env }: Place, ...words) {
    const outcome = await folder.runWith({ env }, ...words);
    if (outcome.code !== 0) throw new Error(`${words.join(' ')} exited ${outcome.code}\n${outcome.stderr}`);
    return outcome;
  }

  async function listen(answer) {
    const server = createServer(answer);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    endings.push(() => (server.close(), server.closeAllConnections()));
    return `http://127.0.0.1:${server.address()['port']}`;
  }

  const source = lazily(() => ({ folder: machine.github('acme/skills', skills) }));

  /** A project with every skill installed for two agents, and a guard's log of ten entries for each. */
  const project = lazily(async () => {
    source();
    const place = { folder: machine.project };
    await run(place, 'add', 'acme/skills', '-a', 'claude-code', 'codex', '-y');
    for (let index = 0; index < size * 10; index++) {
      const entry = { time: new Date(index * 1000).toISOString(), session: 's', skills: [`skill-${index % size}`] };
      appendEntry(logPath(context), { ...entry, agent: 'codex', event: 'activated' });
    }
    return place;
  });

  /** One skill of `size` files, and a registry of `size` skills. */
  const draft = lazily(async () => {
    endings.push((await startGitHub(machine)).close);
    machine.github('acme/registry', skills);
    const folder = machine.repository('drafts').folder('manual');
    const guides = Object.keys(skills).filter((path) => path.endsWith('guide.md'));
    folder.write({
      'SKILL.md': skillText('manual'),
      ...Object.fromEntries(guides.slice(1).map((path, index) => [`references/${index}.md`, skills[path]])),
    });
    return { folder };
  });

  /** A project whose every skill has changed upstream. */
  const stale = lazily(async () => {
    const [upstream, folder] = [machine.github('acme/moving', skills), machine.repository('stale')];
    await run({ folder }, 'add', 'acme/moving', '-a', 'codex', '-y');
    upstream.commit(generatedSkills(size, 2));
    return { folder, lock: folder.read('skills-lock.json') };
  });

  const packaged = lazily(() => {
    const folder = machine.repository('packaged');
    folder.write({ 'package.json': '{"dependencies":{"kit":"1"}}' });
    folder.folder('node_modules/kit').write({ 'package.json': '{"name":"kit","version":"1.0.0"}', ...skills });
    return { folder };
  });

  const directory = lazily(async () => {
    const found = Array.from({ length: size }, (_, index) => ({ name: `skill-${index}`, source: 'acme/skills' }));
    const url = await listen((_request, response) => response.end(JSON.stringify({ skills: found })));
    return { folder: machine.home, env: { SKILLS_API_URL: url } };
  });

  /** A server whose admin has every skill in their account, and the project that they came from. */
  const account = lazily(async () => {
    const team = await startTeam(machine, { args: ['--no-runner'] });
    endings.push(team.stop);
    const folder = machine.repository('author');
    folder.folder('.agents').write(skills);
    const place = { folder, env: team.admin.env, team };
    await run(place, 'account', 'sync', '-y');
    return place;
  });

  /** The copy of that server's data, which no server has open. */
  const backup = lazily(async () => {
    const { team } = await account();
    const folder = machine.folder('backup');
    await run({ folder }, 'admin', 'backup', 'saved', '--data', team.data);
    const empty = (name) => {
      erase(folder.join(name));
      cpSync(`${team.data}/keys.json`, folder.join(name, 'keys.json'));
    };
    empty('data');
    await run({ folder }, 'admin', 'restore', '-y', 'saved', '--data', 'data');
    return { folder, empty };
  });

  /** A history of `size` runs, copied from one of the real Claude Code. `hang` starts one that gets no answer. */
  const history = lazily(async () => {
    const model = await startModelServer([]);
    endings.push(model.close);
    machine.folder('bin', { claude: link(programs.claude) });
    const files = { '.agents/skills/notes/SKILL.md': skillText('notes') };
    const place = { folder: cloneFromGitHub(machine, 'acme/shop', files).clone, env: claudeEnvironment(model.url) };
    const start = async (env, ...flags) =>
      (await run({ ...place, env }, 'run', 'notes', '--profile', 'claude-code', '--json', ...flags)).json().id;
    const id = await start(place.env);
    const record = machine.home.readJson(runFiles(context, id).record);
    for (let index = 1; index < size; index++) {
      const copy = runFiles(context, id.slice(0, -4) + String(index).padStart(4, '0'));
      cpSync(runFiles(context, id).folder, copy.folder, { recursive: true, filter: (path) => !path.endsWith('.sock') });
      machine.folder(copy.folder, { 'record.json': JSON.stringify({ ...record, id: copy.id }) });
    }
    const silent = claudeEnvironment(await listen(() => {}));
    return { ...place, id, hang: () => start(silent, '--detach') };
  });

  return {
    size,
    machine,
    names: Array.from({ length: size }, (_, index) => `skill-${index}`),
    places: { source, project, draft, stale, packaged, directory, account, backup, history },
    run,
    erase,
    forgetReports: () => erase(`${context.folders.cache}/reports`),
    async dispose() {
      for (const end of endings.toReversed()) await end();
    },
  };
}

export function lazily<T>(make: () => T): () => T {
  let made: T;
  return () => (made ??= make());
}
