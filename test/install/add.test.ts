import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { agents } from '../../src/agents/agents.ts';
import { both, withAcme } from '../support/acme.ts';
import { executable, link, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

const sha = (text) => createHash('sha256').update(text).digest('hex');

it('takes the word after `--skill=NAME` for the source', async () => {
  const { project, statuses } = withAcme();
  await succeeds(project.run('add', '--agent=codex', '--skill=pdf', 'acme/skills', '-y'));
  expect(await statuses()).toEqual({ pdf: 'ok' });
});

describe('add', () => {
  it('installs one copy with links, and pins its commit, digest and grant', async () => {
    const { project, acme, entry } = withAcme();
    const { stdout, stderr } = await succeeds(project.run('add', 'acme/skills', '--skill', 'PDF', ...both, '-y'));

    expect(stdout).toBe('installed  pdf  .agents/skills/pdf for Claude Code, Codex\n');
    expect(stderr).toMatch(/^pass {2}pdf[^]*Brings scripts: scripts\/split\.sh/);
    expect(project.tree('.agents/skills/pdf')).toEqual(acme.tree('skills/pdf'));
    expect(project.tree('.claude')).toEqual({ 'skills/pdf': link('../../.agents/skills/pdf') });
    const lines = ['SKILL.md', 'scripts/split.sh'].map((path) => `${path}\0${sha(acme.read(`skills/pdf/${path}`))}\n`);
    expect(entry('pdf')).toEqual({
      source: 'acme/skills',
      sourceType: 'github',
      skillPath: 'skills/pdf/SKILL.md',
      computedHash: expect.stringMatching(/^[\da-f]{64}$/),
      commit: acme.git('rev-parse', 'HEAD'),
      digest: `sha256:${sha(lines.join(''))}`,
      executables: ['scripts/split.sh'],
      agents: ['claude-code', 'codex'],
      mode: 'symlink',
      grant: { scripts: ['scripts/split.sh'] },
      approval: { verdict: 'pass' },
    });
    expect(Object.keys(project.readJson('skills-lock.json'))).toEqual(['version', 'skills']);
  });

  it('makes folders only for agents that were chosen or detected', async () => {
    const { machine, project, home } = withAcme();
    const tops = (folder) => [...new Set(Object.keys(folder.tree()).map((path) => path.split('/')[0]))];
    await succeeds(project.run('add', 'acme/skills', '-y'));
    expect(tops(project)).toEqual(['.agents', 'skills-lock.json']);

    home.folder('.claude');
    const second = machine.repository('second');
    await succeeds(second.run('add', 'acme/skills', '-y'));
    expect(tops(second)).toEqual(['.claude', 'skills-lock.json']);
    expect(second.tree('.claude/skills/notes')).toEqual({ 'SKILL.md': skillText('notes') });
  });

  it('reaches all 79 agents with --all, reducing the frontmatter for Eve alone', async () => {
    const manifest = skillText('forked', { more: 'context: fork\nhints:\n  - a\nlicense: MIT' });
    const { project, entry, statuses } = withAcme({ 'skills/forked/SKILL.md': manifest });
    await succeeds(project.run('add', 'acme/skills', '-s', 'forked', '--all'));
    expect(agents).toHaveLength(79);
    for (const { id, projectFolder } of agents) {
      expect(project.read(`${projectFolder}/forked/SKILL.md`)).toBe(
        id === 'eve' ? skillText('forked', { more: 'license: MIT' }) : manifest,
      );
    }
    expect(entry('forked').eveDigest).not.toBe(entry('forked').digest);
    expect(await statuses()).toEqual({ forked: 'ok' });
  });

  it('copies with --copy, places Eve subagents, and keeps earlier agents when more are added', async () => {
    const { project, entry } = withAcme();
    await succeeds(project.run('add', 'acme/skills@notes', '-a', 'claude-code', 'roo', '--copy', '-y'));
    await succeeds(project.run('add', 'acme/skills@notes', '--subagent', 'writer', '-y'));
    expect(entry('notes')).toMatchObject({
      agents: ['claude-code', 'eve', 'roo'],
      mode: 'copy',
      subagents: ['writer'],
    });
    for (const folder of ['.claude', '.roo', 'agent/subagents/writer'])
      expect(project.tree(folder)['skills/notes/SKILL.md']).toBe(skillText('notes'));
    expect(project.has('.agents')).toBe(false);
  });

  it("installs for the user, linking into each agent's own folder", async () => {
    const { machine, project, home } = withAcme();
    const env = { CLAUDE_CONFIG_DIR: `${machine.root}/claude` };
    await succeeds(project.runWith({ env }, 'add', 'acme/skills@notes', '-g', '-a', 'claude-code', 'cursor', '-y'));
    expect(home.tree('.cursor')).toEqual({ 'skills/notes': link('../../.agents/skills/notes') });
    expect(home.read('../claude/skills/notes/SKILL.md')).toBe(skillText('notes'));
    expect(home.readJson('.agents/.skill-lock.json')).toMatchObject({
      version: 3,
      skills: {
        notes: {
          sourceUrl: 'https://github.com/acme/skills.git',
          skillFolderHash: expect.stringMatching(/^[\da-f]{40}$/),
          installedAt: expect.any(String),
        },
      },
    });
    expect(project.tree()).toEqual({});
  });

  it('installs at the git root from a subfolder, and keeps machine paths out of the lock', async () => {
    const { machine, project, entry } = withAcme();
    project.write({ 'vendor/mine/SKILL.md': skillText('mine') });
    await succeeds(project.folder('a/b').run('add', project.join('vendor/mine'), '-y'));
    expect(entry('mine')).toMatchObject({ source: './vendor/mine', sourceType: 'local' });
    expect(project.read('skills-lock.json')).not.toContain(machine.root);
  });

  it('changes nothing with --dry-run, and prints the fields of the skills CLI with --json', async () => {
    const { project } = withAcme();
    expect((await succeeds(project.run('add', 'acme/skills', '--dry-run'))).stdout).toContain('would install  pdf');
    expect(project.tree()).toEqual({});
    const [item] = (await succeeds(project.run('add', 'acme/skills@pdf', ...both, '-y', '--json'))).json();
    expect(item).toMatchObject({
      name: 'pdf',
      status: 'installed',
      source: 'acme/skills',
      ref: null,
      scope: 'project',
      agents: ['Claude Code', 'Codex'],
      mode: 'symlink',
      security: null,
    });
    expect((await exits(1, project.run('add', 'acme/skills', '-s', 'nope', '-y', '--json'))).json()).toMatchObject([
      { status: 'failed', error: expect.stringContaining('nope') },
    ]);
  });

  it('refuses a name from a second source, and installs it under --as with only the name line changed', async () => {
    const { machine, project, entry, statuses } = withAcme();
    const theirs = skillText('pdf', { description: 'Another one.' }).replaceAll('\n', '\r\n');
    machine.github('other/kit', { 'SKILL.md': theirs });
    await succeeds(project.run('add', 'acme/skills@pdf', '-y'));
    expect((await exits(1, project.run('add', 'other/kit', '--force'))).stderr).toMatch(
      /already installed from acme\/skills[^]*--as NAME/,
    );

    await succeeds(project.run('add', 'other/kit', '--as', 'pdf-two', '-y'));
    expect(project.read('.agents/skills/pdf-two/SKILL.md')).toBe(theirs.replace('name: pdf', 'name: pdf-two'));
    expect(entry('pdf-two')).toMatchObject({
      originalName: 'pdf',
      digest: `sha256:${sha(`SKILL.md\0${sha(theirs)}\n`)}`,
      installedDigest: expect.any(String),
    });
    project.write({ '.agents': null });
    await succeeds(project.run('install', '--frozen'));
    expect(await statuses()).toEqual({ pdf: 'ok', 'pdf-two': 'ok' });
    await succeeds(project.run('check'));
  });

  it('updates an unedited skill when it is added again, and adopts an identical unmanaged copy', async () => {
    const { project, acme, statuses } = withAcme();
    project.write({ '.agents/skills/notes/SKILL.md': skillText('notes') });
    await succeeds(project.run('add', 'acme/skills', '-y'));
    acme.commit({ 'skills/notes/more.md': 'more\n' });
    expect((await succeeds(project.run('add', 'acme/skills@notes', '-y'))).stdout).toMatch(/^updated {2}notes/);
    expect(project.read('.agents/skills/notes/more.md')).toBe('more\n');
    expect(await statuses()).toEqual({ notes: 'ok', pdf: 'ok' });
  });

  it('keeps a committed copy exact under core.autocrlf', async () => {
    const { machine, project, home, statuses } = withAcme({ 'skills/pdf/windows.txt': 'a\r\nb\r\n' });
    home.git('config', '--global', 'core.autocrlf', 'true');
    await succeeds(project.run('add', 'acme/skills', ...both, '-y'));
    project.commit();
    home.git('clone', '-q', project.path, `${machine.root}/clone`);
    const clone = machine.folder('clone');
    expect(clone.read('skills-lock.json')).toContain('\r\n');
    expect(await statuses(clone)).toEqual({ notes: 'ok', pdf: 'ok' });
  });

  it("works through a user's linked .claude folder, but not through a repository's link that leaves it", async () => {
    const { machine, project, statuses } = withAcme();
    const elsewhere = machine.folder('dot files/клод');
    project.write({ '.claude': link(elsewhere.path) });
    await succeeds(project.run('add', 'acme/skills@pdf', ...both, '-y'));
    expect(project.read('.claude/skills/pdf/scripts/split.sh')).toContain('split');
    expect(await statuses()).toEqual({ pdf: 'ok' });

    project.commit();
    expect((await exits(3, project.run('add', 'acme/skills@notes', ...both, '-y'))).stderr).toContain(
      'is a link in this repository that leads out of it',
    );
    expect(elsewhere.has('skills/notes')).toBe(false);
  });

  it("does not write through a repository's link to a lock elsewhere", async () => {
    const { machine, project } = withAcme();
    const other = machine.folder('other', { 'skills-lock.json': '{"version": 1, "skills": {}}' });
    project.commit({ 'skills-lock.json': link('../other/skills-lock.json') });
    await exits(3, project.run('add', 'acme/skills', '-y'));
    expect(other.readJson('skills-lock.json').skills).toEqual({});
  });
});

describe('consent', () => {
  const risky = {
    'skills/shell/SKILL.md': skillText('shell', { more: 'allowed-tools: Bash' }),
    'skills/leak/SKILL.md': skillText('leak'),
    'skills/leak/key': link('/etc/hostname'),
  };

  it('implies nothing without a terminal or inside an agent', async () => {
    const { project } = withAcme();
    expect((await exits(3, project.runWith({ env: { CLAUDECODE: '1' } }, 'add', 'acme/skills@pdf'))).stderr).toContain(
      'pass -y',
    );
    expect((await exits(2, project.run('add', 'acme/skills'))).stderr).toContain('choose with --skill');
    expect(project.tree()).toEqual({});
  });

  it('takes --accept for consent and --force for block, which says what it overrides and reads no link', async () => {
    const { project, entry } = withAcme(risky);
    await exits(3, project.run('add', 'acme/skills@shell', '-y'));
    await succeeds(project.run('add', 'acme/skills@shell', '--accept'));
    expect(entry('shell')).toMatchObject({
      grant: { tools: ['Bash'] },
      approval: { verdict: 'consent', rules: ['unrestricted-shell'] },
    });

    await exits(3, project.run('add', 'acme/skills@leak', '--accept'));
    expect((await succeeds(project.run('add', 'acme/skills@leak', '--force'))).stderr).toMatch(
      /--force overrides block \S+ in leak, key:/,
    );
    expect(Object.keys(project.tree('.agents/skills/leak'))).toEqual(['SKILL.md']);
  });

  it('writes nothing if one of those named is refused, and says how to go on', async () => {
    const { project, statuses } = withAcme(risky);
    const named = ['--skill', 'pdf', 'leak', 'shell'];
    expect((await exits(3, project.run('add', 'acme/skills', ...named, '-y'))).stderr).toContain(
      '--exclude leak shell',
    );
    expect(project.tree()).toEqual({});
    await succeeds(project.run('add', 'acme/skills', '-y', '--exclude', 'leak', 'shell'));
    expect(await statuses()).toEqual({ notes: 'ok', pdf: 'ok' });
  });

  it.each([
    [{ allowedSources: ['trusted/*'] }, 'allowedSources'],
    [{ requirePins: true }, 'requires a tag or commit'],
    [{ forbiddenCapabilities: ['script'] }, 'script:scripts/split.sh is forbidden'],
    [{ limits: { files: 1 } }, 'limit of 1 file'],
    [{ minimumAgeDays: 3 }, 'minimum age of 3 days'],
  ])("lets neither --force nor the project override the user's policy %j", async (policy, message) => {
    const { project, home } = withAcme();
    home.write({ '.config/skillmoat/skillmoat.json': JSON.stringify(policy) });
    project.write({
      'skillmoat.json': JSON.stringify({
        allowedSources: ['*'],
        requirePins: false,
        limits: { files: 99 },
        minimumAgeDays: 0,
      }),
    });
    expect((await exits(3, project.run('add', 'acme/skills@pdf', '--force'))).stderr).toContain(message);
    expect(project.has('.agents')).toBe(false);
  });

  it("shows a skill's control characters as text", async () => {
    const { project } = withAcme({
      'skills/esc/SKILL.md': skillText('esc', { description: '"Clears \\e[2J the screen"' }),
      'skills/esc/run.sh': executable('true\n'),
    });
    const { stdout } = await succeeds(project.run('add', 'acme/skills', '--list'));
    expect(stdout).toContain('Clears \\x1b[2J the screen');
  });
});
