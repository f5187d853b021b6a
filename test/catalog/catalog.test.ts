import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { findSkill, readCatalog, requireSkill } from '../../src/catalog/catalog.ts';
import { createContext } from '../../src/settings/context.ts';
import { claudeEnvironment, codexEnvironment, runClaude } from '../support/agents.ts';
import { link, skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';

const contextOf = (machine, folder = machine.project, env = {}) =>
  createContext({ cwd: folder.path, env: { ...machine.env, ...env } });
const skills = (folder, texts) =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [`${folder}/${name}/SKILL.md`, text]));
const described = (name, description, more = '') => skillText(name, { description, more });

describe('the shared catalog', () => {
  test('the nearest project folder beats the root, which beats the user', async () => {
    const machine = scratch();
    machine.home.write(
      skills('.agents/skills', { a: described('a', 'user'), b: described('b', 'user'), c: described('c', 'user') }),
    );
    machine.project.write({
      ...skills('.agents/skills', { a: described('a', 'root'), b: described('b', 'root') }),
      ...skills('app/.claude/skills', { a: described('a', 'app') }),
      '.claude/skills/b': link('../../.agents/skills/b'),
    });
    const catalog = await readCatalog(contextOf(machine, machine.project.folder('app')));
    expect(['a', 'b', 'c'].map((name) => requireSkill(catalog, name))).toMatchObject([
      {
        description: 'app',
        shadows: [machine.project.join('.agents/skills/a'), machine.home.join('.agents/skills/a')],
      },
      { description: 'root', shadows: [machine.home.join('.agents/skills/b')] },
      { description: 'user', origin: 'user' },
    ]);
  });

  test('an invalid skill shadows nothing and is reported', async () => {
    skipWithout('signals');
    const machine = scratch();
    machine.home.write(skills('.agents/skills', { a: skillText('a') }));
    machine.project.write({
      ...skills('.agents/skills', { a: '---\nname: a\n---\n', 'group/deep': skillText('deep') }),
      '.agents/skills/gone': link('nowhere'),
      '.agents/skills/lower/skill.md': skillText('lower'),
      '.agents/skills/pipe/note': '',
    });
    execFileSync('mkfifo', [machine.project.join('.agents/skills/pipe/SKILL.md')]);
    const catalog = await readCatalog(contextOf(machine));
    expect(requireSkill(catalog, 'a').origin).toBe('user');
    expect(catalog.excluded.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
      'a: `description` is missing',
      'gone: it is a broken link',
      'deep: it is one folder too deep',
      expect.stringMatching(/^lower: its manifest is named skill.md/),
      'pipe: its SKILL.md cannot be read',
    ]);
    expect(() => requireSkill(catalog, 'lower')).toThrow(/does not load/);
  });
});

/** Every way of writing or placing a skill on which the agents are known to differ. */
const quirks = (folder) => ({
  ...skills(folder, {
    plain: skillText('plain'),
    crlf: skillText('crlf').replaceAll('\n', '\r\n'),
    bom: `\ufeff${skillText('bom')}`,
    colon: described('colon', 'Use when: asked'),
    unnamed: '---\ndescription: Has no name\n---\nBody\n',
    folder: skillText('other-name'),
    bare: '# Only a heading\n',
    twice: skillText('twice', { more: 'description: Again' }),
    invalid: skillText('invalid', { more: 'input-schema:\n  depth: "quick" | "deep"\ndisable-model-invocation: true' }),
    manual: skillText('manual', { more: 'disable-model-invocation: true' }),
    quiet: skillText('quiet'),
    scoped: skillText('scoped', { more: 'paths: ["**/*.go"]' }),
    long: skillText('n'.repeat(65)),
    'group/grouped': skillText('grouped'),
    'plain/inner': skillText('inner'),
    '.dotted': skillText('dotted'),
    off: skillText('off'),
  }),
  [`${folder}/quiet/agents/openai.yaml`]: 'policy:\n  allow_implicit_invocation: false\n',
  [`${folder}/lower/skill.md`]: skillText('lower'),
  ...skills('elsewhere', { linked: skillText('linked'), file: skillText('file') }),
  [`${folder}/linked`]: link('../../elsewhere/linked'),
  [`${folder}/file/SKILL.md`]: link('../../../elsewhere/file/SKILL.md'),
});

const marketplace = (machine) =>
  machine.folder('market', {
    '.claude-plugin/marketplace.json': JSON.stringify({
      name: 'shop',
      owner: { name: 'test' },
      plugins: [
        { name: 'kit', source: './kit' },
        { name: 'docs', source: './', strict: false, skills: ['./skills/pdf'] },
      ],
    }),
    'kit/.claude-plugin/plugin.json': JSON.stringify({ name: 'kit', version: '1.0.0', skills: ['./extra'] }),
    ...skills('kit', { 'skills/one': skillText('one'), 'extra/two': skillText('two') }),
    ...skills('skills', { pdf: skillText('pdf'), unlisted: skillText('unlisted') }),
  });

test('the catalog for Claude Code is what the real one lists', async () => {
  const machine = scratch();
  const { project, home } = machine;
  const env = claudeEnvironment('http://127.0.0.1:9');
  for (const words of [
    ['marketplace', 'add', marketplace(machine).path],
    ['install', 'kit@shop'],
    ['install', 'docs@shop'],
  ])
    await succeeds(project.start(programs.claude, ['plugin', ...words], { env }).done);
  project.write({
    ...quirks('.claude/skills'),
    ...skills('.', {
      '.claude/skills/both': described('both', 'project'),
      '.agents/skills/shared': skillText('shared'),
    }),
    ...skills('.', {
      '.claude/skills/near': described('near', 'root'),
      'app/.claude/skills/near': described('near', 'app'),
    }),
    '.claude/settings.local.json': '{"skillOverrides":{"off":"off"}}',
    '.claude/settings.json': '{"skillOverrides":{"plain":"off"}}',
    'app/.claude/settings.json': '{ // Comments void the file.\n"skillOverrides":{"crlf":"off"}}',
  });
  home.write({
    ...skills('.claude/skills', { both: described('both', 'user'), 'box/skills/boxed': skillText('boxed') }),
    '.claude/skills/box/.claude-plugin/plugin.json': '{"name":"box"}',
  });

  const app = project.folder('app');
  const { seen } = await runClaude(app, 'hello');
  const context = contextOf(machine, app);
  const catalog = await readCatalog(context, { agent: 'claude-code' });
  const isListed = (name) => [': ', ' ('].some((next) => seen.includes(`\\n- ${name}${next}`));
  for (const { name, status, tokens } of [...catalog.skills, ...catalog.excluded].filter(
    (skill) => skill.status !== 'shadowed',
  ))
    expect(isListed(name), name).toBe(status === 'loaded' && tokens.listing > 0);
  expect(catalog.skills.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['kit:one', 'kit:two', 'docs:pdf', 'box:boxed', 'plain', 'crlf']),
  );
  expect(['shared', 'docs:unlisted'].filter(isListed)).toEqual([]);
  for (const [name, description] of [
    ['both', 'user'],
    ['near', 'app'],
  ]) {
    expect(seen).toContain(`- ${name}: ${description}`);
    expect(await findSkill(context, name, { agent: 'claude-code' })).toMatchObject({ description });
  }
  const found = (name) => findSkill(context, name, { agent: 'claude-code' }).then((skill) => skill?.name);
  expect(await Promise.all(['other-name', 'kit:two', 'pdf', '..', 'shared'].map(found))).toEqual([
    'folder',
    'kit:two',
    'docs:pdf',
    undefined,
    undefined,
  ]);
});

test('the catalog for Codex is what the real one lists', async () => {
  const machine = scratch();
  const { project, home } = machine;
  project.write({
    ...quirks('.agents/skills'),
    '.agents/skills/plain/loop': link('..'),
    ...skills('.', { '.codex/skills/both': skillText('both'), '.claude/skills/own': skillText('own') }),
  });
  home.write({
    ...skills('.agents/skills', { both: skillText('both') }),
    '.codex/config.toml': '[[skills.config]]\nname = "off"\nenabled = false\n',
  });
  const env = codexEnvironment(machine, 'http://127.0.0.1:9');
  const codex = (...words) => succeeds(project.start(programs.codex, words, { env }).done);
  await codex('plugin', 'marketplace', 'add', marketplace(machine).path);
  await codex('plugin', 'add', 'kit@shop');

  const { stdout } = await codex('debug', 'prompt-input');
  const catalog = await readCatalog(contextOf(machine), { agent: 'codex' });
  const listed = Array.from(stdout.matchAll(/\\n- (\S+): \(file: /g), (match) => match[1]);
  expect(
    catalog.skills
      .filter((skill) => skill.modelInvocable)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(listed.sort());
  expect(listed).toEqual(expect.arrayContaining(['grouped', 'kit:two', 'other-name']));
  expect(requireSkill(catalog, 'both').warnings).toEqual([expect.stringContaining('loads neither')]);
});

test("an enterprise skill beats the user's in Claude Code", async () => {
  const machine = scratch();
  machine.home.write(skills('.claude/skills', { a: skillText('a') }));
  const managed = machine.folder('managed', skills('.claude/skills', { a: skillText('a') }));
  const context = contextOf(machine, machine.project, { SKILLMOAT_CLAUDE_MANAGED_DIR: managed.path });
  expect(await readCatalog(context, { agent: 'claude-code' })).toMatchObject({
    skills: [{ origin: 'enterprise' }],
    excluded: [{ origin: 'user', status: 'shadowed', sameAsWinner: true }],
  });
});

test('another agent reads its own folders only', async () => {
  const machine = scratch();
  machine.project.write(skills('.', { '.windsurf/skills/a': skillText('a'), '.claude/skills/b': skillText('b') }));
  expect((await readCatalog(contextOf(machine), { agent: 'windsurf' })).skills).toMatchObject([{ name: 'a' }]);
});
