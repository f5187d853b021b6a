import { describe, expect, it } from 'vitest';
import { withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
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
