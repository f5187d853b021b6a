import { createHash } from 'node:crypto';
import { Client } from '@modelcontextprotocol/client';
import { SkillsClient } from '@modelcontextprotocol/client/ext/skills';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { link, skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { scratch, succeeds } from '../support/scratch.ts';

async function connect({ project, env }, options = { versionNegotiation: { mode: 'auto' } }) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const args = [programs.skillmoat, 'mcp'];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd: project.path,
    env,
    stderr: 'pipe',
  });
  let told = '';
  transport.stderr.on('data', (text) => (told += text));
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = (name, input) => client.callTool({ name, arguments: input });
  return { client, skills: new SkillsClient(client, { parseFrontmatter: parse }), call, told: () => told };
}

const picture = Buffer.from([0x89, 0x50, 0, 0xff]);
const pdf = {
  '.agents/skills/pdf/SKILL.md': skillText('pdf', {
    description: 'Fills in forms. Use for documents.',
    body: 'Fill $0.\n',
  }),
  '.agents/skills/pdf/references/a b#1.md': '\ufeffGuide\r\n',
  '.agents/skills/pdf/logo.png': picture,
};

test('the official client lists skills and verifies every file', async () => {
  const machine = scratch();
  machine.project.write(pdf);
  const { skills } = await connect(machine);
  expect(skills.supported).toBe(true);
  expect((await skills.list()).skills.map(({ uri }) => uri)).toEqual(
    expect.arrayContaining(['skill://pdf/SKILL.md', 'skill://code-review/SKILL.md']),
  );

  const { skill } = await skills.get('skill://pdf/SKILL.md');
  const digest = `sha256:${createHash('sha256').update(picture).digest('hex')}`;
  expect(skill.resources).toContainEqual({ uri: 'skill://pdf/logo.png', size: 4, digest });
  expect(skill.resources).toHaveLength(3);
  for (const { uri } of skill.resources) expect((await skills.read(skill, uri)).verified).toBe(true);
  await expect(skills.get('skill://none/SKILL.md')).rejects.toMatchObject({ code: -32602 });
});

test('frontmatter that bends the specification is served written anew, and no skill is left out without a word', async () => {
  const machine = scratch();
  const more = 'license: MIT\nmetadata:\n  version: 1.10\n  internal: false\n  tags: [a, "b\\n---"]\n  author: Ada';
  machine.project.write({
    '.agents/skills/typed/SKILL.md': skillText('typed', { more, body: 'THE BODY\n' }),
    '.agents/skills/titled/SKILL.md': `\ufeff${skillText('A Title', { description: 'Long: '.repeat(200).trim() })}`,
    '.agents/skills/snake_case/SKILL.md': skillText('snake_case'),
    '.agents/skills/bare/SKILL.md': 'No frontmatter.',
  });
  const { skills, call, told } = await connect(machine);
  const listed = new Map((await skills.list()).skills.map((skill) => [skill.frontmatter.name, skill]));
  expect(listed.get('typed').frontmatter).toMatchObject({
    license: 'MIT',
    metadata: { version: '1.10', internal: 'false', tags: '["a","b\\n---"]', author: 'Ada' },
  });
  for (const skill of [listed.get('typed'), listed.get('titled')])
    expect((await skills.read(skill, skill.uri)).verified).toBe(true);
  expect(JSON.stringify(await skills.read(listed.get('typed'), 'skill://typed/SKILL.md'))).toContain(
    '---\\nTHE BODY\\n',
  );

  await expect(skills.get('skill://snake_case/SKILL.md')).rejects.toThrow(
    /only the load_skill tool offers it.*lowercase/,
  );
  expect((await call('load_skill', { name: 'snake_case' })).isError).toBeFalsy();
  for (const words of [
    'typed is served with its frontmatter written anew',
    'snake_case is not served',
    'bare is not served',
  ])
    await expect.poll(told).toContain(words);
});

test('a long catalog comes whole, in pages', async () => {
  const machine = scratch();
  for (let index = 0; index < 230; index++)
    machine.project.write({ [`.agents/skills/s${index}/SKILL.md`]: skillText(`s${index}`) });
  const listed = (await (await connect(machine)).skills.list()).skills.filter(({ uri }) => /\/s\d/.test(uri));
  expect(new Set(listed.map(({ uri }) => uri)).size).toBe(230);
});

test('a client without the extension searches and loads with tools', async () => {
  const machine = scratch();
  machine.project.write({
    ...pdf,
    '.agents/skills/manual/SKILL.md': skillText('manual', {
      description: 'Sends forms.',
      more: 'disable-model-invocation: true',
    }),
  });
  const { call } = await connect(machine, {});
  const found = (await call('search_skills', { query: 'fill a form' })).structuredContent.skills.map(
    ({ name }) => name,
  );
  expect(found[0]).toBe('pdf');
  expect(found).not.toContain('manual');
  expect((await call('load_skill', { name: 'pdf', arguments: 'tax.pdf' })).content[0].text).toMatch(
    /Fill tax\.pdf\.[^]*logo\.png/,
  );
  expect((await call('load_skill', { name: 'pdf', path: 'logo.png' })).content[0].resource.blob).toBe(
    picture.toString('base64'),
  );
  expect(await call('load_skill', { name: 'manual' })).toMatchObject({ isError: true });
});

test('no file outside a skill is served', async () => {
  const machine = scratch();
  machine.project.write({
    ...pdf,
    'private.md': skillText('outside'),
    '.agents/skills/pdf/leak.md': link('../../../private.md'),
    '.agents/skills/outside/SKILL.md': link('../../../private.md'),
  });
  const { client, call } = await connect(machine);
  for (const path of [
    'leak.md',
    '../../../private.md',
    '..%2F..%2F..%2Fprivate.md',
    machine.project.join('private.md'),
  ]) {
    await expect(client.readResource({ uri: `skill://pdf/${path}` })).rejects.toThrow();
    expect(await call('load_skill', { name: 'pdf', path })).toMatchObject({ isError: true });
  }
  expect(await call('load_skill', { name: 'outside' })).toMatchObject({ isError: true });
  expect(JSON.stringify(await client.listResources())).not.toContain('outside');
});

test('a skill that is tampered with while the server runs is no longer served by any route', async () => {
  const machine = scratch();
  const source = machine.folder('source', { 'pdf/SKILL.md': skillText('pdf'), 'pdf/notes.md': 'Reviewed.' });
  await succeeds(machine.project.run('add', source.path, '-a', 'codex', '-y'));
  const { client, skills, call } = await connect(machine);
  await skills.get('skill://pdf/SKILL.md');

  machine.project.write({ '.agents/skills/pdf/notes.md': 'Changed.' });
  await expect(skills.get('skill://pdf/SKILL.md')).rejects.toThrow('has changed since it was approved');
  await expect(client.readResource({ uri: 'skill://pdf/notes.md' })).rejects.toThrow();
  expect(await call('load_skill', { name: 'pdf' })).toMatchObject({ isError: true });
  expect(
    JSON.stringify([await skills.list(), await client.listResources(), await call('search_skills', { query: 'pdf' })]),
  ).not.toContain('//pdf');
});

test('a skill that is shadowed or switched off while the server runs gives way at once', async () => {
  const machine = scratch();
  const { home, project } = machine;
  home.write({ '.agents/skills/notes/SKILL.md': skillText('notes', { body: 'From the user.' }) });
  const { call } = await connect(machine);
  const load = async () => JSON.stringify(await call('load_skill', { name: 'notes' }));
  expect(await load()).toContain('From the user.');
  project.write({ '.agents/skills/notes/SKILL.md': skillText('notes', { body: 'From the project.' }) });
  expect(await load()).toContain('From the project.');
  project.write({ '.claude/settings.json': '{"skillOverrides":{"notes":"off"}}' });
  expect(await load()).toContain('switched off');
});

test('it exits when the client hangs up', async () => {
  await succeeds(scratch().project.run('mcp'));
});
