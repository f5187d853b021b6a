import { describe, expect, test } from 'vitest';
import { showGrant } from '../../src/guard/grants/show.ts';
import { endGuardedRun, startGuardedRun } from '../../src/guard/guarded-run.ts';
import { sandboxProblem } from '../../src/guard/sandbox/availability.ts';
import { createContext } from '../../src/settings/context.ts';
import { skillText } from '../support/files.ts';
import { programs } from '../support/programs.ts';
import { succeeds } from '../support/scratch.ts';
import { sharedTeam, teammate } from '../team/teammate.ts';
import { conversation, realAgents, skillFiles, workshop } from './guarded.ts';

const team = sharedTeam();
const [claude, codex] = realAgents;
const made = ({ project }, ...names) => names.filter((name) => project.has(name));

test('a provisioned skill has its grant, can name its own files, and is refused once it changes', async () => {
  const { machine, home, store } = await teammate(team);
  const body = '```sh\ncurl https://granted.invalid/x\n```\n';
  await store('one', { 'SKILL.md': skillText('one', { body }), 'page.tex': 'x' });
  await succeeds(home.run('provision', '-y'));
  const talk = conversation({ context: createContext({ cwd: machine.project.path, env: machine.env }) });

  expect(await talk.say('/one')).toBeUndefined();
  expect(await talk.bash('curl https://granted.invalid/x')).toBe('silent');
  expect(await talk.bash('curl https://other.invalid/x')).toBe('ask');
  expect(await talk.bash('typeset-it ~/.claude/skills/one/page.tex')).toBe('silent');
  expect(await talk.bash('echo x > ~/.claude/skills/one/page.tex')).toBe('ask');

  home.write({ '.local/share/skillmoat/account/one/page.tex': 'changed' });
  expect(await talk.say('/one')).toContain('has changed since it was approved (page.tex)');
});

describe('disallowed-tools', () => {
  test('is denied for the turn, tool by tool', async () => {
    const shop = workshop();
    shop.handWrite('one', { more: 'disallowed-tools: Write, Grep, Bash(git push:*), WebFetch, mcp__mail\n' });
    const talk = conversation(shop);
    await talk.say('/one');
    const file_path = shop.project.join('notes');
    const answers = async () => [
      await talk.call('Write', { file_path, content: '' }),
      await talk.call('Grep', { pattern: 'x' }),
      await talk.bash('git status && env A=1 git push'),
      await talk.call('WebFetch', { url: 'http://localhost/' }),
      await talk.call('mcp__mail__send', {}),
    ];
    expect(await answers()).toEqual(Array(5).fill('deny'));
    expect(talk.reason).toContain('mcp__mail is in its disallowed-tools');
    expect(await talk.call('Edit', { file_path, old_string: 'a', new_string: 'b' })).toBe('silent');
    expect(await talk.call('Read', { file_path })).toBe('silent');
    expect(await talk.bash('git commit -m x')).toBe('silent');
    await talk.say('next');
    expect(await answers()).toEqual(Array(5).fill('silent'));
  });

  test('leaves Codex able to read when it rules out the shell', async () => {
    const shop = workshop();
    shop.handWrite('one', { more: 'disallowed-tools: Bash Edit\n' });
    const talk = conversation(shop, 'codex');
    await talk.say('go');
    expect(await talk.bash('cat .agents/skills/one/SKILL.md')).toBe('silent');
    expect(await talk.bash('cat a > b')).toBe('deny');
    expect(await talk.bash('make')).toBe('deny');
    expect(await talk.call('apply_patch', { command: '*** Add File: a\n+x' })).toBe('deny');
  });

  test('holds a bridged skill in the real Claude Code', async () => {
    const shop = workshop();
    shop.project.write(skillFiles('.agents/skills/careful', { more: 'disallowed-tools: Bash(touch:*)\n' }));
    await shop.guardOn();
    await succeeds(shop.project.run('bridge', 'on'));
    await claude.run(shop, '/careful', [claude.shell('touch ruled-out'), claude.shell('mkdir other')]);
    expect(made(shop, 'ruled-out', 'other')).toEqual(['other']);
  });
});

describe('a skill that is loaded over MCP', () => {
  async function served() {
    const shop = workshop();
    shop.project.write({ 'skillmoat.json': '{"strictTools":true}' });
    const files = { 'more.md': 'second-page' };
    shop.project.write(skillFiles('.agents/skills/narrow', { tools: 'Bash(mkdir:*)', body: 'first-page\n', files }));
    await shop.guardOn();
    return shop;
  }
  const work = ({ shell }) => [shell('mkdir listed'), shell('touch unlisted')];
  const uri = 'skill://narrow/SKILL.md';

  test.each([
    ['load tool', { tool: 'mcp__skills__load_skill', input: { name: 'narrow' } }],
    ['resource', { tool: 'ReadMcpResourceTool', input: { server: 'skills', uri } }],
  ])('is held to its grant in Claude Code, by the %s', async (_, load) => {
    const shop = await served();
    const mcpServers = { skills: { command: process.execPath, args: [programs.skillmoat, 'mcp'] } };
    const more = { tool: 'mcp__skills__load_skill', input: { name: 'narrow', path: 'more.md' } };
    const args = ['--mcp-config', JSON.stringify({ mcpServers }), '--allowedTools', 'mcp__skills'];
    const { seen } = await claude.run(shop, 'go', [claude.shell('touch before'), load, more, ...work(claude)], args);
    expect(seen).toMatch(/first-page.*second-page/);
    expect(made(shop, 'before', 'listed', 'unlisted')).toEqual(['before', 'listed']);
  });

  test.each([
    ['load tool', { namespace: 'mcp__skills', tool: 'load_skill', input: { name: 'narrow' } }],
    ['resource', { tool: 'read_mcp_resource', input: { server: 'skills', uri } }],
  ])('is held to its grant in Codex, by the %s', async (_, load) => {
    const shop = await served();
    const server = `{command=${JSON.stringify(process.execPath)},args=${JSON.stringify([programs.skillmoat, 'mcp'])},required=true}`;
    const { seen } = await codex.run(shop, 'go', [load, ...work(codex)], ['-c', `mcp_servers.skills=${server}`]);
    expect(seen).toContain('first-page');
    expect(made(shop, 'listed', 'unlisted')).toEqual(['listed']);
  });
});

test('in a read-only run a script works, but writes only in its temp folder', async ({ skip }) => {
  const shop = workshop();
  const { context, project, machine } = shop;
  if (sandboxProblem(context)) skip();
  shop.handWrite('one', { files: { 'go.sh': 'touch "$TMPDIR/scrap" && cat notes; touch made\n' } });
  project.write({ notes: 'project-text' });
  const folder = machine.folder('run').path;
  const skills = [{ name: 'one', folder: shop.folderOf('one'), grant: {}, scripts: ['go.sh'] }];
  for (const readOnly of [true, false]) {
    const run = await startGuardedRun(context, { agent: 'claude-code', folder, cwd: project.path, skills, readOnly });
    const { stdout } = await project.start(run.skillmoat, ['exec', 'one', 'go.sh']).done;
    endGuardedRun(context, folder);
    expect([stdout, project.has('made')]).toEqual(['project-text', !readOnly]);
  }
});

test('a grant comes with the question about its added files', async () => {
  const shop = workshop();
  await shop.install('one');
  expect((await showGrant(shop.context, { skill: 'one' })).question).toBeUndefined();
  shop.project.write({ '.agents/skills/one/extra.sh': 'true\n' });
  expect((await showGrant(shop.context, { skill: 'one' })).question).toContain('extra.sh');
});
