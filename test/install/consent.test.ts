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
    await succeeds(project.run('update', '-y'));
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
