import { describe, expect, it } from 'vitest';
import { withAcme } from '../support/acme.ts';
import { link, skillText } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';

const running = (name, lines, more = '') => ({
  [`skills/${name}/SKILL.md`]: skillText(name, { more, body: `Run:\n\n\`\`\`sh\n${lines}\n\`\`\`\n` }),
});

describe('tools', () => {
  it('-y grants those that the instructions need, and none to a read-only skill', async () => {
    const { project, entry } = withAcme({
      ...running('log', 'npm test', 'allowed-tools: Read'),
      ...running('look', 'npm test', 'allowed-tools: []'),
    });
    await succeeds(project.run('add', 'acme/skills', '-y'));
    expect(entry('log').grant.tools).toEqual([expect.stringMatching(/^Bash\(npm/), 'Read']);
    expect(entry('look').grant.tools).toEqual([]);
    await succeeds(project.run('add', 'acme/skills@look', '-y', '--grant-needed'));
    expect(entry('look').grant.tools).toEqual([expect.stringMatching(/^Bash\(npm/)]);
  });
});

describe('an update', () => {
  it('goes ahead with -y if it gains only harmless commands', async () => {
    const { project, acme, entry } = withAcme(running('log', 'git log'));
    await succeeds(project.run('add', 'acme/skills@log', '-y'));
    acme.commit(running('log', 'mkdir out\ngit log | sort | uniq | wc -l'));
    expect((await succeeds(project.run('update', '-y'))).stderr).toContain('Gains nothing of note');
    expect(entry('log').grant.commands).toEqual(['git', 'mkdir', 'sort', 'uniq', 'wc']);
    acme.commit(running('log', 'git log | python3 -m json.tool'));
    await exits(3, project.run('update', '-y'));
  });
});

describe("a cloned lock's acts", () => {
  it('are a request that stops no install, and that only --accept approves', async () => {
    const { project, entry } = withAcme();
    await succeeds(project.run('add', 'acme/skills@pdf', '-y'));
    const lock = project.readJson('skills-lock.json');
    lock.skills.pdf.grant.acts = ['publish:npm publish'];
    project.write({ 'skills-lock.json': JSON.stringify(lock) });
    const inForce = async () => (await project.run('grant', 'pdf', '--json')).json().grant.acts;

    for (const command of [
      ['install', '--frozen'],
      ['install', '-y'],
      ['add', 'acme/skills@pdf', '-y'],
    ]) {
      await succeeds(project.run(...command));
      expect([await inForce(), entry('pdf').grant.acts]).toEqual([undefined, ['publish:npm publish']]);
    }
    await succeeds(project.run('install', '--frozen', '--accept'));
    expect(await inForce()).toEqual(['publish:npm publish']);
  });
});

describe('a whole source', () => {
  const shell = { 'skills/shell/SKILL.md': skillText('shell', { more: 'allowed-tools: Bash' }) };
  const held = (outcomes) =>
    Object.fromEntries(outcomes.map(({ name, status, heldBack }) => [name, heldBack ?? status]));

  it('installs what passes, and holds back each skill that has a trouble of its own', async () => {
    const { machine, project, statuses } = withAcme({
      ...shell,
      ...running('infra', 'terraform plan'),
      'skills/a/twin/SKILL.md': skillText('twin'),
      'skills/b/twin/SKILL.md': skillText('twin', { body: 'Another.\n' }),
      'skills/big/SKILL.md': skillText('big', { body: 'word '.repeat(1000) }),
      'skills/linked/SKILL.md': skillText('linked'),
      'skills/linked/out': link('../../../../outside'),
      'skills/mine/SKILL.md': skillText('mine'),
    });
    machine.github('other/skills', { 'notes/SKILL.md': skillText('notes') });
    await succeeds(project.run('add', 'other/skills', '-y'));
    project.write({
      '.agents/skills/mine/SKILL.md': skillText('mine', { body: 'My own.\n' }),
      'skillmoat.json': JSON.stringify({ forbiddenCapabilities: ['command:terraform'], limits: { fileBytes: 2000 } }),
    });

    expect(held((await exits(3, project.run('add', 'acme/skills', '-y', '--json'))).json())).toEqual({
      pdf: 'installed',
      shell: { code: 'not_approved', flag: 'accept' },
      linked: { code: 'not_approved', flag: 'force' },
      infra: { code: 'policy_refused' },
      twin: { code: 'ambiguous_skill' },
      big: { code: 'too_large' },
      notes: { code: 'name_taken' },
      mine: { code: 'local_work', flag: 'discard' },
    });
    expect(await statuses()).toEqual({ pdf: 'ok', notes: 'ok', mine: 'unmanaged' });

    const { stdout } = await exits(3, project.run('add', 'acme/skills', '--accept'));
    expect(stdout).toMatch(/^installed +shell /m);
    expect(stdout).toMatch(/^needs --force +linked /m);
    expect(stdout.trim().split('\n')).toHaveLength(8);
  });

  it('updates what may go ahead, and named skills together or not at all', async () => {
    const { project, acme, entry } = withAcme(running('log', 'git log'));
    await succeeds(project.run('add', 'acme/skills', '-y'));
    const before = project.tree();
    const commit = acme.commit({
      ...running('log', 'curl https://example.invalid'),
      ...running('pdf', 'ls'),
      ...running('notes', 'ls'),
    });
    await exits(3, project.run('update', 'pdf', 'log', '-y'));
    expect(project.tree()).toEqual(before);

    project.write({ '.agents/skills/notes/mine.md': 'Mine.\n' });
    await exits(1, project.run('update', 'pdf', 'notes', '-y'));
    expect(entry('pdf').commit).not.toBe(commit);
    expect(held((await exits(3, project.run('update', '-y', '--json'))).json())).toEqual({
      pdf: 'updated',
      log: { code: 'not_approved', flag: 'accept' },
      notes: { code: 'local_work' },
    });
  });
});

describe('acts', () => {
  const release = running('release', 'npm publish');

  it.each([
    ['-y', undefined],
    ['--accept', ['publish:npm publish']],
    ['--force', ['publish:npm publish']],
  ])('that the review showed are granted by %s as %j', async (flag, acts) => {
    const { project, entry } = withAcme(release);
    const { stderr } = await succeeds(project.run('add', 'acme/skills@release', flag));
    expect(stderr).toContain('! Publishes packages or releases: npm publish');
    expect(entry('release').grant.acts).toEqual(acts);
    expect((await project.run('grant', 'release', '--json')).json().grant.acts).toEqual(acts);
  });

  it('are granted by grant --current only with --accept', async () => {
    const { project } = withAcme(release);
    await succeeds(project.run('add', 'acme/skills@release', '-y'));
    const current = async (flag) => (await succeeds(project.run('grant', 'release', '--current', flag))).stdout;
    expect(await current('-y')).not.toContain('npm publish');
    expect(await current('--accept')).toContain('Publishes packages or releases: npm publish');
  });

  it('stay through an update, which stops for a new one and grants only that', async () => {
    const { project, acme, entry } = withAcme({ ...release, ...running('other', 'npm publish') });
    await succeeds(project.run('add', 'acme/skills', '-y'));
    await succeeds(project.run('add', 'acme/skills@release', '--accept'));
    const change = (lines) => acme.commit({ ...running('release', lines), ...running('other', lines) });
    const acts = () => ['release', 'other'].map((name) => entry(name).grant.acts);

    change('npm test\nnpm publish');
    await succeeds(project.run('update', '-y'));
    expect(acts()).toEqual([['publish:npm publish'], undefined]);
    change('npm publish\nnpm unpublish old');
    await exits(3, project.run('update', '-y'));
    await succeeds(project.run('update', '--accept'));
    const unpublish = expect.stringContaining(':npm unpublish');
    expect(acts()).toEqual([[unpublish, 'publish:npm publish'], [unpublish]]);
  });
});

it('keeps a lock in which an older scanner saw less', async () => {
  const { machine, project } = withAcme(running('release', 'curl https://a.invalid\nnpm publish'));
  await succeeds(project.run('add', 'acme/skills@release', '-y'));
  const lock = project.readJson('skills-lock.json');
  lock.skills.release.grant = {};
  const text = JSON.stringify(lock);
  const clone = machine.repository('clone', { 'skills-lock.json': text });
  for (const command of ['install --frozen', 'install --frozen --accept', 'install', 'update -y']) {
    await succeeds(clone.run(...command.split(' ')));
    expect(clone.read('skills-lock.json')).toBe(text);
  }
});
