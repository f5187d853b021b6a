import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agentById, anySharingAgent } from '../../src/agents/agents.ts';
import { adapters } from '../../src/agents/registry.ts';
import { folderVariables, quirks } from '../../src/agents/table.ts';
import { packagePath } from '../../src/package.ts';
import { programNamed } from '../../src/programs/table.ts';
import { scratch } from '../support/scratch.ts';
import { portable } from '../support/windows-paths.ts';

const comment = /\/\*[^]*?\*\/|^\s*\/\/.*/gm;

/** The source files outside these folders whose code matches. */
function filesMatching(pattern, ...exempt) {
  return ['src', 'web/src']
    .flatMap((root) => readdirSync(packagePath(root), { recursive: true }).map((file) => portable(`${root}/${file}`)))
    .filter((file) => /\.tsx?$/.test(file) && !exempt.some((start) => file.startsWith(start)))
    .filter((file) => pattern.test(readFileSync(packagePath(file), 'utf8').replace(comment, '')));
}

const oneOf = (words) => `(${words.map((word) => word.replaceAll('.', '\\.')).join('|')})`;

test('nothing outside agents/ names an agent by its id', () => {
  const id = oneOf([...adapters.map((adapter) => adapter.id), ...Object.keys(quirks), anySharingAgent]);
  // As a key, `cursor` is a place in a list of pages.
  const named = new RegExp(`['"\`]${id}['"\`]|[{,]\\s*(?!cursor:)${id}:`);
  expect(filesMatching(named)).toContain('src/agents/codex/adapter.ts');
  // `codex` is also the name of a program that a skill can run.
  expect(filesMatching(named, 'src/agents/', 'src/programs/')).toEqual([]);
});

test("only the bridge, which is Claude Code's alone, reaches into an adapter's folder", () => {
  const inFolder = new RegExp(`/agents/${oneOf(adapters.map(({ id }) => id))}/`);
  expect(filesMatching(inFolder, 'src/agents/', 'src/bridge/').sort()).toEqual([
    'src/catalog/bridged.ts',
    'src/cli/commands/bridge.ts',
    'src/doctor/bridge-problems.ts',
    'src/doctor/doctor.ts',
    'src/index.ts',
    'src/project/link-stand-ins.ts',
  ]);
});

test("only text for people spells an agent's skill folder outside agents/", () => {
  const folder = new RegExp(`${oneOf(adapters.map(({ home }) => home.folder))}\\\\?/skills`);
  // That one lies below `agents/`, so it cannot ask. The next test holds it to the adapters.
  expect(filesMatching(folder, 'src/agents/', 'src/cli/', 'src/bridge/activate.ts')).toEqual([
    'src/programs/table/agents.ts',
  ]);
});

test.each(adapters.filter(({ headless }) => headless))(
  'the table of programs agrees with the adapter of $name',
  ({ program, home, headless }) => {
    const { writes, acts } = programNamed(program);
    const own = [`${home.inHome ?? home.folder}/`, ...(headless.ownFiles.inHome ?? [])];
    expect(Object.keys(writes).filter((path) => !own.some((start) => path.startsWith(`~/${start}`)))).toEqual([]);
    expect(acts).toHaveProperty('start-agent');
  },
);

test.each(adapters.filter(({ home }) => home.variable))(
  'the table of agents agrees with the adapter of $name',
  ({ id, name, home }) => {
    expect(agentById(id).name).toBe(name);
    const moved = [folderVariables[home.variable], home.inVariable].filter(Boolean).join('/');
    expect(moved).toBe(`~/${home.inHome ?? home.folder}`);
  },
);

test("the hook's bundle holds no adapter's catalog, set-up or headless code", () => {
  const chunks = readdirSync(packagePath('dist')).filter((name) => /^hook.*\.cjs$/.test(name));
  const bundle = chunks.map((name) => readFileSync(packagePath('dist', name), 'utf8')).join();
  expect(bundle.includes('UserPromptExpansion')).toBe(true);
  const signs = ['installed_plugins.json', 'app-server', 'is not strictly valid', 'stream-json', 'workspace-write'];
  expect(signs.filter((sign) => bundle.includes(sign))).toEqual([]);
});

test.each([[['gemini']], [[]]])('the hook refuses a call from an agent that it does not know: %j', async (args) => {
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'ls' } });
  const { project } = scratch();
  const { code, stdout, stderr } = await project.start('node', [packagePath('dist/hook.cjs'), ...args], { input }).done;
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain('the guard cannot hold');
});
