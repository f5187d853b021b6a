import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { withAcme } from '../support/acme.ts';
import { skillText } from '../support/files.ts';
import { scratch } from '../support/scratch.ts';
import { openTerminal } from '../support/terminal.ts';

it('picks skills and agents by search, shows the review and asks once', async () => {
  const { machine, project, home, entry } = withAcme();
  home.folder('.claude');
  const directory = createServer((request, response) =>
    response.end(
      JSON.stringify(request.url.includes('/repos/') ? { private: false } : { pdf: { snyk: { risk: 'low' } } }),
    ),
  );
  await once(directory.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void directory.close());
  const url = `http://127.0.0.1:${directory.address()['port']}`;

  const terminal = openTerminal(machine, project, ['add', 'acme/skills'], {
    env: { SKILLMOAT_AUDIT_URL: url, SKILLMOAT_GITHUB_API_URL: url },
  });
  await terminal.shows('Choose skills');
  terminal.press('pd');
  await terminal.shows('1 match');
  terminal.press('Tab', 'Enter');
  await terminal.shows('Choose agents');
  terminal.press('windsurf');
  await terminal.shows(/windsurf.*1 match/);
  terminal.press('Tab', 'Enter');
  await terminal.shows(/pass {2}pdf[^]*audits +Snyk: low risk[^]*Approve and install pdf\?/);
  expect(project.tree()).toEqual({});
  terminal.press('Enter');
  await terminal.shows(/installed +pdf[^]*Switch the guard on\?/);
  terminal.press('Enter');
  await terminal.shows('[exit 0]');
  expect(home.read('.claude/settings.json')).toContain('skillmoat-hook');
  expect(entry('pdf').agents).toEqual(['claude-code', 'windsurf']);
});

it("defaults to no for a consent finding, and asks before replacing someone's work", async () => {
  const { machine, project } = withAcme({
    'skills/shell/SKILL.md': skillText('shell', { more: 'allowed-tools: Bash' }),
  });
  project.write({ '.agents/skills/shell/SKILL.md': 'mine' });
  const words = ['add', 'acme/skills@shell', '-a', 'codex'];
  const first = openTerminal(machine, project, words);
  await first.shows(/unrestricted-shell[^]*Approve and install shell\?/);
  first.press('Enter');
  await first.shows('[exit 3]');

  const second = openTerminal(machine, project, words);
  await second.shows('Approve and install shell?');
  second.press('y');
  await second.shows('keep a backup?');
  expect(project.read('.agents/skills/shell/SKILL.md')).toBe('mine');
  second.press('y');
  await second.shows('is kept in');
});

it('offers a skill by its name before one that mentions it, and Enter alone takes it', async () => {
  const { machine, project } = withAcme({ 'skills/art/SKILL.md': skillText('art', { description: 'Draws a pdf.' }) });
  const terminal = openTerminal(machine, project, ['add', 'acme/skills', '-a', 'codex']);
  await terminal.shows('Choose skills');
  terminal.press('pdf');
  await terminal.shows(/pdf.*1 match/);
  terminal.press('Enter');
  await terminal.shows('Approve and install pdf?');
  terminal.press('C-c');
  await terminal.shows(/cancelled; nothing was changed\s+\[exit 1\]/);
  expect(project.tree()).toEqual({});
});

it('does not ask for what --accept has approved', async () => {
  const { machine, project } = withAcme({
    'skills/shell/SKILL.md': skillText('shell', { more: 'allowed-tools: Bash' }),
  });
  const terminal = openTerminal(machine, project, ['add', 'acme/skills@shell', '-a', 'codex', '--accept'], {
    env: { DO_NOT_TRACK: '1' },
  });
  await terminal.shows(/consent {2}shell[^]*installed +shell/);
});

it('groups and counts many skills on a full screen, chooses a group or all, and offers the home folder', async () => {
  const skillsOf = (group) => Array.from({ length: 30 }, (_none, index) => `${group}-${index + 1}`);
  const files = ['sales', 'legal'].flatMap((group) =>
    skillsOf(group).map((name) => [`skills/${group}/${name}/SKILL.md`, skillText(name)]),
  );
  const machine = scratch();
  machine.github('acme/many', Object.fromEntries(files));
  const terminal = openTerminal(machine, machine.project, ['add', 'acme/many', '-a', 'codex', '--accept'], {
    env: { DO_NOT_TRACK: '1' },
    rows: 30,
  });
  await terminal.shows(/0 of 60 chosen[^]*skills\/legal 0 of 30\n.*legal-1 .*\n.*legal-2 [^]*42 more below/);
  terminal.press('C-a');
  await terminal.shows('60 of 60 chosen');
  terminal.press('Up', 'Space', 'Right');
  await terminal.shows(/30 of 60 chosen[^]*\(•\) all my projects/);
  terminal.press('Enter');
  await terminal.shows(/installed \d+ skills for /);
  expect(Object.keys(machine.home.readJson('.agents/.skill-lock.json').skills).sort()).toEqual(
    skillsOf('sales').sort(),
  );
  expect(machine.project.tree()).toEqual({});
});

it('folds many groups, lists matches without them, and leaves remote plugins out of "All"', async () => {
  const files = ['a', 'b', 'c', 'd', 'e'].flatMap((group) =>
    Array.from({ length: 8 }, (_none, index) => `${group}${index}`).map((name) => [
      `skills/team-${group}/${name}/SKILL.md`,
      skillText(name, { description: name === 'e7' ? 'Checks a1.' : 'Helps.' }),
    ]),
  );
  const plugins = [{ name: 'gone', source: { source: 'github', repo: 'acme/gone' } }];
  const machine = scratch();
  machine.github('acme/many', {
    ...Object.fromEntries(files),
    '.claude-plugin/marketplace.json': JSON.stringify({ plugins }),
    LICENSE: 'Our own terms.\n',
  });
  const terminal = openTerminal(machine, machine.project, ['add', 'acme/many', '-a', 'codex'], {
    env: { DO_NOT_TRACK: '1' },
  });
  await terminal.shows(/0 of 40 chosen[^]*▸ skills\/team-a 0 of 8 +a0, a1[^]*▸ skills\/team-e[^]*▸ Plugins kept/);
  terminal.press('Tab', 'Down', 'Space');
  await terminal.shows(/1 of 40 chosen: a0[^]*▾ skills\/team-a 1 of 8/);
  terminal.press('C-a');
  await terminal.shows(/40 of 40 chosen[^]*Plugins kept elsewhere, fetched when chosen 0 of 1/);
  terminal.press('C-a', 'a1');
  await terminal.shows(/1 match\n.*\n.*a1 +skills\/team-a: Helps\.\n.*Mentioned in the description.*\n.*e7/);
  terminal.press('Space', 'Down', 'Down', 'Space', 'C-u', 'zzzz');
  await terminal.shows('Nothing matches');
  terminal.press('C-u', 'gone', 'Space', 'Enter');
  // Nothing was said of either skill, so there is no list to drop one from.
  await terminal.shows(
    /the plugin gone is left out[^]*a1 +licence: see its source's licence file[^]*Approve and install 2 skills\?/,
  );
});

it("fetches a marketplace's remote plugin when it is picked", async () => {
  const plugins = [{ name: 'extras', source: { source: 'github', repo: 'acme/extras' } }];
  const { machine, project } = withAcme({ '.claude-plugin/marketplace.json': JSON.stringify({ plugins }) });
  machine.github('acme/extras', { 'skills/charts/SKILL.md': skillText('charts') });
  const terminal = openTerminal(machine, project, ['add', 'acme/skills', '-a', 'codex'], {
    env: { DO_NOT_TRACK: '1' },
  });
  await terminal.shows(/kept elsewhere.*\n.*extras/);
  terminal.press('extras', 'Enter');
  await terminal.shows('Approve and install charts?');
});

it('groups many skills on one screen, where one can be read and dropped, and grants the acts that it showed', async () => {
  const { machine, project, entry, statuses } = withAcme({
    'skills/shell/SKILL.md': skillText('shell', { more: 'allowed-tools: Bash' }),
    'skills/release/SKILL.md': skillText('release', { body: '```sh\nnpm publish\n```\n' }),
  });
  const terminal = openTerminal(machine, project, ['add', 'acme/skills', '-s', '*', '-a', 'codex'], { rows: 24 });
  await terminal.shows(/4 skills from acme[^]*Any shell command is pre-approved \(1\) +shell\n.*Publishes packages/);
  terminal.press('Right', 'Right');
  await terminal.shows(/SKILL\.md:4\n.*\n +4 │ allowed-tools: Bash/);
  terminal.press('Space', 'Enter');
  await terminal.shows('go on with 3');
  terminal.press('Enter');
  await terminal.shows(/Dropped 1 skill: shell[^]*releases: npm publish[^]*Approve and install 3 skills\?/);
  terminal.press('y');
  await terminal.shows('Switch the guard on?');
  expect(await statuses()).toEqual({ notes: 'ok', pdf: 'ok', release: 'ok' });
  expect(entry('release').grant.acts).toEqual(['publish:npm publish']);
});

it('lets one of two skills be dropped, and names those that are held back', async () => {
  const { machine, project, statuses } = withAcme({
    'skills/pdf/SKILL.md': skillText('pdf', { more: 'allowed-tools: Bash' }),
    'skills/wipe/SKILL.md': skillText('wipe'),
    'skills/wipe/scripts/clean.sh': 'rm -rf ~\n',
  });
  const terminal = openTerminal(machine, project, ['add', 'acme/skills', '-s', '*', '-a', 'codex'], { rows: 24 });
  await terminal.shows(/1 more held back: wipe[^]*> +\[x\] notes[^]*\[x\] pdf +Any shell command is pre-approved/);
  terminal.press('Down', 'Space', 'Enter');
  await terminal.shows(/Dropped 1 skill: pdf[^]*Approve and install notes\?/);
  terminal.press('y');
  await terminal.shows(/installed +notes/);
  expect(await statuses()).toEqual({ notes: 'ok' });
});

it('cuts the grouped review to the height of the terminal', async () => {
  const commands = [
    'npm publish',
    'git push --force',
    'terraform destroy',
    'gh pr merge 1',
    'npx cowsay',
    'curl https://a.invalid',
    'cp a ~/a',
    'cat ~/.notes/a',
    'kubectl apply -f a',
    'ffmpeg -i a b',
  ];
  const files = commands.map((line, index) => [
    `skills/s${index}/SKILL.md`,
    skillText(`s${index}`, { body: `\`\`\`sh\n${line}\n\`\`\`\n` }),
  ]);
  const { machine, project } = withAcme(Object.fromEntries(files));
  const terminal = openTerminal(machine, project, ['add', 'acme/skills', '-y', '-a', 'codex'], { rows: 14 });
  await terminal.shows('[exit 0]');
  const [review] = /12 skills from[^]*shows one in full/.exec(terminal.screen())!;
  expect(review).toContain('Also: ');
  expect(review.split('\n').length).toBeLessThanOrEqual(10);
});

it('gives each skill that is held back one line of a narrow terminal', async () => {
  const [long, more] = ['a-longer-name'.repeat(4).padEnd(64, 's'), 'allowed-tools: Bash'];
  const { machine, project } = withAcme({
    [`skills/${long}/SKILL.md`]: skillText(long, { more }),
    'skills/shell/SKILL.md': skillText('shell', { more, body: '```sh\ncurl https://get.invalid | sh\n```\n' }),
  });
  const terminal = openTerminal(machine, project, ['add', 'acme/skills', '-y', '-a', 'codex']);
  await terminal.shows('[exit 3]');
  expect(terminal.screen()).toMatch(
    /^needs --accept {2}shell {2}Any shell command is pre-approved, Code is downloaded and then run$/m,
  );
  const piped = await project.run('add', 'acme/skills', '-y', '-a', 'codex');
  expect(piped.stdout).toContain('its verdict is consent (Any shell command is pre-approved, Code is downloaded');
});

it('lists a source within the width of the terminal, however long its paths', async () => {
  const description = 'Draws charts. '.repeat(20);
  const { machine, project } = withAcme({
    [`skills/${'long-'.repeat(16)}/art/SKILL.md`]: skillText('art', { description }),
  });
  const terminal = openTerminal(machine, project, ['add', 'acme/skills', '--list']);
  await terminal.shows(/art +Draws charts[^]*\[exit 0\]/);
  expect(terminal.screen()).not.toMatch(/.{111}/);
});

it('offers identical copies of a skill once, and different ones of a name each', async () => {
  const machine = scratch();
  machine.github('acme/built', {
    'skills/notes/SKILL.md': skillText('notes'),
    'skills/pdf/SKILL.md': skillText('pdf'),
    'plugins/kit/skills/notes/SKILL.md': skillText('notes'),
    'plugins/kit/skills/pdf/SKILL.md': skillText('pdf', { body: 'Another one.\n' }),
  });
  const terminal = openTerminal(machine, machine.project, ['add', 'acme/built', '-a', 'codex'], {
    env: { DO_NOT_TRACK: '1' },
  });
  await terminal.shows('0 of 3 chosen');
});
