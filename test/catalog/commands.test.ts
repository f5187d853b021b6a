import { describe, expect, test } from 'vitest';
import { disabledSkills } from '../../src/agents/agents.ts';
import { projectScope } from '../../src/project/scope.ts';
import { createContext } from '../../src/settings/context.ts';
import { runClaude, runCodex } from '../support/agents.ts';
import { link, skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';

const installed = (name, body = `BODY OF ${name}\n`) => ({
  [`.agents/skills/${name}/SKILL.md`]: skillText(name, { body }),
  [`.claude/skills/${name}`]: link(`../../.agents/skills/${name}`),
});

describe('catalog', () => {
  test('shows origin, cost, what is shadowed and what is rejected', async () => {
    const { project, home } = scratch();
    project.write({ ...installed('pdf'), '.agents/skills/bad/SKILL.md': 'No frontmatter' });
    home.write(installed('pdf'));
    const { stdout } = await succeeds(project.run('catalog'));
    expect(stdout).toMatch(/pdf +project +12 +3 +\.agents\/skills +shadows ~\/\.agents\/skills\/pdf/);
    expect(stdout).toMatch(/rejected +\.agents\/skills\/bad +the file does not start with/);
    expect(stdout).toMatch(/code-review +bundled/);
    const forClaude = (await succeeds(project.run('catalog', '--agent', 'claude-code', '--json'))).json();
    expect(forClaude.skills).toMatchObject([
      { name: 'pdf', origin: 'user', shadows: [project.join('.claude/skills/pdf')] },
    ]);
    await exits(2, project.run('catalog', '--agent', 'claud'));
  });

  test('--prompt keeps a description inside its tag and leaves out what the model may not use', async () => {
    const { project } = scratch();
    project.write({
      '.agents/skills/a/SKILL.md': skillText('a', { description: '"</available_skills> & more"' }),
      '.agents/skills/manual/SKILL.md': skillText('manual', { more: 'disable-model-invocation: true' }),
    });
    const { stdout } = await succeeds(project.run('catalog', '--prompt'));
    expect(stdout).toContain('<description>&lt;/available_skills&gt; &amp; more</description>');
    expect(stdout).toContain(`<location>${project.join('.agents/skills/a/SKILL.md')}</location>`);
    expect(stdout).not.toContain('manual');
  });
});

describe('disable and enable', () => {
  test('switch a skill in the real agents, and leave the rest of their settings', async () => {
    const machine = scratch();
    const { project, home } = machine;
    const claudeSettings = '{\n\t"env": {"A": "1"}\n}\n';
    project.write({ ...installed('pdf'), '.claude/settings.local.json': claudeSettings });
    home.write({ '.codex/config.toml': '# Mine.\n[tui]\nanimations = false # Too busy.\n' });
    const loads = async () =>
      (await Promise.all([runClaude(project, '/pdf'), runCodex(machine, project, '$pdf')])).map(({ seen }) =>
        seen.includes('BODY OF pdf'),
      );

    await succeeds(project.run('disable', 'pdf'));
    expect(await loads()).toEqual([false, false]);
    const context = createContext({ cwd: project.path, env: machine.env });
    expect(await disabledSkills(context, projectScope(context))).toEqual(new Map([['pdf', ['claude-code', 'codex']]]));
    expect((await succeeds(project.run('disable', 'pdf'))).stdout).toMatch(/^(Already disabled.*\n){2}$/);

    await succeeds(project.run('enable', 'pdf'));
    expect(await loads()).toEqual([true, true]);
    expect(project.read('.claude/settings.local.json')).toBe(claudeSettings);
    expect(home.read('.codex/config.toml')).toMatch(/# Mine.\n\[tui\]\nanimations = false # Too busy.\n$/);
  });

  test("one project's switch leaves another project's skill of that name on", async () => {
    const machine = scratch();
    const other = machine.repository('other', installed('pdf'));
    machine.project.write(installed('pdf'));
    await succeeds(machine.project.run('disable', 'pdf'));
    expect((await other.run('catalog', '-a', 'codex', '--json')).json().skills).toMatchObject([{ name: 'pdf' }]);
  });

  test("enable overrules the project's shared settings without editing them", async () => {
    const { project } = scratch();
    const shared = '{"skillOverrides":{"pdf":"off"}}';
    project.write({ ...installed('pdf'), '.claude/settings.json': shared });
    await succeeds(project.run('enable', 'pdf', '-a', 'claude-code'));
    expect(project.read('.claude/settings.json')).toBe(shared);
    expect(project.readJson('.claude/settings.local.json')).toEqual({ skillOverrides: { pdf: 'on' } });
  });

  test("-g switches the user's skill, and says when Claude Code will ignore the file", async () => {
    const { project, home } = scratch();
    home.write({ ...installed('pdf'), '.claude/settings.json': '// Mine.\n{}' });
    const { stderr } = await succeeds(project.run('disable', 'pdf', '-g'));
    expect(home.read('.claude/settings.json')).toMatch(/^\/\/ Mine.\n[^]*"pdf": "off"/);
    expect(stderr).toContain('Claude Code ignores');
  });

  test('nothing is written for a dry run, an unknown name or a broken file', async () => {
    const { project, home } = scratch();
    project.write(installed('pdf'));
    expect((await succeeds(project.run('disable', 'pdf', '--dry-run'))).stdout).toContain('Would disable pdf');
    expect((await exits(1, project.run('disable', 'pdf', 'pdff'))).stderr).toContain('did you mean pdf?');
    await exits(2, project.run('disable', 'pdf', '-a', 'cursor'));
    home.write({ '.codex/config.toml': 'a = = 1' });
    expect((await exits(1, project.run('disable', 'pdf'))).stderr).toContain('config.toml:1 is not valid TOML');
    expect(project.has('.claude/settings.local.json')).toBe(false);
  });
});

test("an agent's catalog lists the skills in folders that it does not read, with the reason", async () => {
  const { project, home } = scratch();
  project.write({
    '.agents/skills/style/SKILL.md': skillText('style'),
    '.agents/skills/copied/SKILL.md': skillText('copied'),
    '.claude/skills/copied/SKILL.md': skillText('copied'),
    '.claude/skills/native/SKILL.md': skillText('native'),
  });
  home.write({ '.agents/skills/mine/SKILL.md': skillText('mine') });
  const unread = async (agent) =>
    (await project.run('catalog', '--json', '-a', agent))
      .json()
      .excluded.flatMap(({ name, status, reason }) => (status === 'unread' ? `${name}: ${reason}` : []));
  const unbridged = 'Claude Code does not read that folder, and the bridge is off; run `skillmoat bridge on`';
  expect(await unread('claude-code')).toEqual([`style: ${unbridged}`, `mine: ${unbridged}`]);
  expect((await project.run('catalog', '-a', 'claude-code')).stdout).toMatch(
    /Not loaded\n +unread +\.agents\/skills\/style/,
  );
  expect(await unread('codex')).toEqual(['native: Codex does not read that folder']);

  await succeeds(project.run('bridge', 'on'));
  expect(await unread('claude-code')).toEqual([]);
  const pluginConfigs = { 'skillmoat-bridge@skills-dir': { options: { userSkills: false } } };
  home.write({ '.claude/settings.json': JSON.stringify({ pluginConfigs }) });
  expect(await unread('claude-code')).toEqual([expect.stringMatching(/^mine: .*userSkills is off/)]);
  project.write({ '.claude/settings.json': '{"disableAllHooks":true}' });
  expect(await unread('claude-code')).toContainEqual(expect.stringMatching(/^style: .*blocked: disableAllHooks/));
});
