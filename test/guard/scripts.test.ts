import { cpSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { link } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { conversation, every, expectLines, skillFiles, workshop } from './guarded.ts';

const files = {
  'scripts/plain.sh': 'curl https://api.invalid/status\n',
  'scripts/release.sh': 'echo "a harmless name"\n',
  'scripts/ship.sh': 'npm publish\n',
  'scripts/chosen.sh': '"$1" --version\n',
  'tools/report.py': 'print(1)\n',
};
const run = (path) => `${path.endsWith('.py') ? 'python3' : 'sh'} .claude/skills/one/${path}`;
const [plain, release, ship, chosen, report] = Object.keys(files).map(run);

async function started(shop, agent: 'claude-code' | 'codex' = 'claude-code') {
  const talk = conversation(shop, agent);
  expect(await talk.say(agent === 'codex' ? '$one' : '/one')).toBeUndefined();
  return talk;
}

test('scripts are approved with their review, and judged as the acts that their scan found', async () => {
  const shop = workshop();
  await shop.install('one', { tools: 'Read', files });
  const talk = await started(shop);
  const repeated = `for v in a b; do ${release} $v; done`;
  await expectLines(talk, { ...every([plain, release, repeated, report], 'silent'), [chosen]: 'ask', [ship]: 'ask' });
  expect(talk.reason).toContain('would run `npm publish`, which publishes packages or releases, in scripts/ship.sh');
  expect((await succeeds(shop.project.run('grant', 'one'))).stdout).toMatch(
    /chosen.sh +asks first.*chosen at run time/,
  );

  const accepted = workshop();
  await accepted.install('one', { files }, '--accept');
  await expectLines(await started(accepted, 'codex'), { [ship]: 'silent', [chosen]: 'deny' });
});

test("a script in another agent's copy of the skill is judged as the skill's, by its own content", async () => {
  const shop = workshop();
  await shop.install('one', { files });
  cpSync(shop.project.join('.claude/skills/one'), shop.project.join('.kiro/skills/one'), {
    recursive: true,
    dereference: true,
  });
  shop.project.write({ '.kiro/skills/one/scripts/release.sh': 'echo changed\n' });
  const inCopy = (line) => line.replace('.claude', '.kiro');
  await expectLines(await started(shop), {
    [inCopy(plain)]: 'silent',
    ...every([ship, chosen, release].map(inCopy), 'ask'),
  });
});

describe('with another skill active', () => {
  async function bothInstalled() {
    const shop = workshop();
    await shop.install('one', { files }, '--accept');
    await shop.install('other', { tools: 'Read' });
    await shop.install('forked', { files, more: 'context: fork\n' }, '--accept');
    return shop;
  }

  test('an approved script does not ask, and lends its grant to nothing else', async () => {
    const talk = conversation(await bothInstalled());
    await talk.say('Go');
    for (const skill of ['other', 'one']) await talk.call('Skill', { skill });
    await expectLines(talk, {
      ...every([plain, `${plain} https://api.invalid/a`], 'silent'),
      ...every([`${plain} https://new.invalid`, `${plain}; curl https://api.invalid`], 'ask'),
    });
  });

  test('one that is irreversible asks only if the user did not choose its skill', async () => {
    const talk = conversation(await bothInstalled());
    await talk.say('Go');
    for (const skill of ['other', 'one', 'forked']) await talk.call('Skill', { skill });
    await talk.send('SubagentStart', { agent_id: 'a', agent_type: 'general-purpose' });
    expect(await talk.bash(ship.replace('/one/', '/forked/'), { agent_id: 'a' })).toBe('ask');
    expect(await talk.bash(ship)).toBe('ask');
    expect(talk.reason).toContain(
      'The skill other is active too, and was not granted what the script scripts/ship.sh of one does: it would run `npm publish`',
    );
    expect(talk.reason).not.toContain('skillmoat grant');

    await talk.say('/one');
    await expectLines(talk, { [ship]: 'silent', 'npm publish': 'ask' });
    await talk.say('Yes, go ahead');
    expect(await talk.bash(ship)).toBe('silent');
    await talk.call('Skill', { skill: 'other' });
    expect(await talk.bash(ship)).toBe('ask');
  });

  test("a skill that a model names in a subagent's prompt is not the user's choice", async () => {
    const talk = conversation(await bothInstalled(), 'codex');
    await talk.say('Go');
    await talk.bash('cat .agents/skills/other/SKILL.md');
    await talk.send('UserPromptSubmit', { prompt: '$one', agent_id: 'a' });
    expect(await talk.bash(ship, { agent_id: 'a' })).toBe('deny');
  });

  test("a script needs an entry in the other's list, unless the user named both", async () => {
    const talk = conversation(await bothInstalled(), 'codex');
    await talk.say('$other');
    await expectLines(talk, { 'cat .agents/skills/one/SKILL.md': 'silent', [plain]: 'deny' });
    await talk.say('$other and $one');
    await expectLines(talk, { [plain]: 'silent', [`${plain} > out`]: 'deny' });
  });
});

test('a yes lasts for that content beyond the conversation, until `revoke`', async () => {
  const shop = workshop();
  shop.handWrite('one', { files });
  const first = await started(shop);
  expect(await first.bash(plain)).toBe('ask');
  expect(first.reason).toMatch(/nobody has approved on this machine.*would also contact api.invalid/);
  await first.sayYes();
  await first.send('SessionStart', { source: 'clear' });
  const talk = await started(shop);
  await expectLines(talk, { [plain]: 'silent', 'curl https://api.invalid': 'ask' });

  shop.project.write({ '.agents/skills/one/scripts/plain.sh': 'gh repo delete --yes\n' });
  expect(await talk.bash(plain)).toBe('ask');
  expect(talk.reason).toContain('gh repo delete');
  shop.handWrite('one', { files });
  expect(await talk.bash(plain)).toBe('silent');
  await succeeds(shop.project.run('revoke', 'one', 'scripts/plain.sh'));
  expect([
    await talk.bash(plain),
    await first.bash('cat .claude/skills/one/SKILL.md'),
    await first.bash(plain),
  ]).toEqual(['ask', 'silent', 'ask']);
});

test('`grant` and `revoke` take a folder or a pattern of scripts', async () => {
  const shop = workshop();
  shop.handWrite('one', { files });
  const talk = await started(shop);
  await succeeds(shop.project.run('grant', 'one', '--script', 'scripts'));
  await expectLines(talk, { [plain]: 'silent', [chosen]: 'silent', [ship]: 'ask', [report]: 'ask' });
  await succeeds(shop.project.run('grant', 'one', '--script', '*.py'));
  await succeeds(shop.project.run('revoke', 'one', '--script', 'scripts/c*'));
  await expectLines(talk, { [plain]: 'silent', [chosen]: 'ask', [report]: 'silent' });
  await exits(1, shop.project.run('grant', 'one', '--script', '*.rb'));
});

test("a review's approval yields to `revoke` and to confirmScripts, and does not travel with the lock", async () => {
  const origin = workshop();
  await origin.install('one', { files });
  const clone = workshop();
  cpSync(origin.project.path, clone.project.path, { recursive: true, verbatimSymlinks: true });
  const teammate = await started(clone);
  await expectLines(teammate, every([plain, report], 'ask'));
  await succeeds(clone.project.run('grant', 'one', '--current', '--accept'));
  await expectLines(teammate, every([plain, report], 'silent'));

  const talk = await started(origin);
  await succeeds(origin.project.run('revoke', 'one', '--script', 'tools'));
  await expectLines(talk, { [plain]: 'silent', [report]: 'ask' });
  origin.project.write({ 'skillmoat.json': '{"confirmScripts":true}' });
  expect(await talk.bash(plain)).toBe('ask');
  await talk.sayYes();
  expect(await talk.bash(plain)).toBe('silent');
});

test('a skill that is linked file by file from a dotfiles folder loads, and its scripts are known', async () => {
  const shop = workshop();
  shop.home.write({ ...skillFiles('dotfiles/skills/one', { files }), '.ssh/id_rsa': 'made-up' });
  const linked = (path) => ({ [`.claude/skills/one/${path}`]: link(shop.home.join('dotfiles/skills/one', path)) });
  shop.home.write({ ...linked('SKILL.md'), ...linked('scripts/plain.sh'), ...linked('tools') });
  const talk = await started(shop);
  const lines = ['sh ~/.claude/skills/one/scripts/plain.sh', 'python3 ~/.claude/skills/one/tools/report.py'];
  await expectLines(talk, every(lines, 'ask'));
  await succeeds(shop.project.run('grant', 'one', '--script', '.'));
  await expectLines(talk, every(lines, 'silent'));

  shop.home.write({ '.claude/skills/one/id_rsa': link(shop.home.join('.ssh/id_rsa')) });
  expect(await conversation(shop).say('/one')).toContain('block finding');
});
