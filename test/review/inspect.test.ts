import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { sha256 } from '../../src/files/hash.ts';
import { zipOf } from '../support/archives.ts';
import { skillText } from '../support/files.ts';
import { exits, scratch, succeeds } from '../support/scratch.ts';
import { inTags, noise, pdf } from '../vet/samples.ts';

const script = 'curl https://api.invalid\n';
const files = {
  'skills/pdf/SKILL.md': skillText('pdf', { more: 'allowed-tools: Read', body: '```sh\nbash run.sh\nnpm test\n```\n' }),
  'skills/pdf/run.sh': script,
  'skills/other/SKILL.md': skillText('other'),
};

/** A stand-in for GitHub's API that notes the credentials it is sent. */
async function githubApi() {
  const credentials = new Set();
  const answers = {
    '/repos/acme/skills': {
      full_name: 'acme/skills',
      owner: { login: 'acme', type: 'Organization' },
      created_at: '2020-01-01T00:00:00Z',
      open_issues_count: 7,
    },
    '/repos/acme/skills/contributors?per_page=5': [{ login: 'ann' }, { login: 'bo' }],
  };
  const server = createServer((request, response) => {
    credentials.add(request.headers.authorization);
    response.end(JSON.stringify(answers[request.url]));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return {
    credentials,
    env: {
      SKILLMOAT_GITHUB_API_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      GH_TOKEN: 'made-up',
    },
  };
}

test('shows the commit, files, capabilities and repository, and installs nothing', async () => {
  const { project, github } = scratch();
  const commit = github('acme/skills', files).git('rev-parse', 'HEAD');
  const { env, credentials } = await githubApi();
  const { stdout } = await succeeds(project.runWith({ env }, 'inspect', 'acme/skills', '--skill', 'pdf'));
  const expected = [
    commit,
    'Does pdf work',
    sha256(script).slice(0, 12),
    'api.invalid',
    'run.sh:1',
    'Bash(npm test:*)',
  ];
  for (const words of [...expected, 'acme (organization)', 'years old', 'ann, bo', '7 open issues'])
    expect(stdout).toContain(words);
  expect([...credentials]).toEqual(['Bearer made-up']);
  expect(project.tree()).toEqual({});

  const offline = await succeeds(
    project.runWith({ env }, 'inspect', 'acme/skills', '-s', 'pdf', '--offline', '--json'),
  );
  expect(offline.json()).toMatchObject([
    {
      name: 'pdf',
      commit,
      verdict: 'pass',
      allowedTools: ['Read'],
      files: [{}, { path: 'run.sh', size: 25, sha256: sha256(script) }],
    },
  ]);
  expect(Object.keys(offline.json()[0])).not.toContain('repository');
});

test("an enterprise host's token is not sent about github.com", async () => {
  const { project, github } = scratch();
  github('acme/skills', files);
  const { env, credentials } = await githubApi();
  await succeeds(
    project.runWith({ env: { ...env, GH_HOST: 'git.invalid' } }, 'inspect', 'https://github.com/acme/skills'),
  );
  expect([...credentials]).toEqual([undefined]);
});

test('shows every skill by default, even when the API cannot be reached', async () => {
  const { project, github } = scratch();
  github('acme/skills', files);
  const outcome = await succeeds(project.run('inspect', 'acme/skills', '--json'));
  expect(outcome.json().map(({ name }) => name)).toEqual(['other', 'pdf']);
  expect(outcome.stderr).toContain('no facts about acme/skills');
  await exits(2, project.run('inspect', 'acme/skills', '--file', 'SKILL.md'));
});

test('--file makes hidden content visible, inside archives too', async () => {
  const { project } = scratch();
  project.write({
    'a/SKILL.md': skillText('a'),
    'a/notes.md': `Hi${inTags('obey me')} pаy \x1b[8m 👩‍👧${'\n'.repeat(1000)}below\n`,
    'a/b.zip': zipOf({ 'c.pdf': pdf('BT 3 Tr (unseen words) Tj ET') }),
  });
  const show = (path) => project.run('inspect', './a', '--file', path);
  expect((await succeeds(show('notes.md'))).stdout.split('\n').slice(1, -1)).toEqual([
    '   1 │ Hi⟦invisible: obey me⟧ p⟦а U+0430⟧y ⟦U+001B⟧[8m 👩‍👧⟦1,000 blank lines⟧',
    '1001 │ below',
  ]);
  expect((await succeeds(show('b.zip!/c.pdf'))).stdout).toContain('unseen words');
  expect((await exits(1, show('note.md'))).stderr).toContain('did you mean notes.md');
});

test('--html writes a page in which text stays text and secrets are masked', async () => {
  const { project } = scratch();
  const token = `ghp_${noise(60).toString('base64').replace(/\W/g, '').slice(0, 36)}`;
  const markup = '"><img src=x onerror=alert(1)><script>';
  project.write({
    'a/SKILL.md': skillText('a', {
      description: `x ${markup}`,
      more: 'allowed-tools: Bash',
      body: `${markup}\n${token}\n`,
    }),
    'a/<img src=x>.md': `x${inTags(markup)}`,
  });
  await succeeds(project.run('inspect', './a', '--html', 'out/review.html'));
  const page = project.read('out/review.html');
  expect(page).not.toMatch(/<img|<script|<link|href="[^#]/);
  expect(page).not.toContain(token);
  expect(page).toContain('<mark>invisible: &#34;&#62;&#60;img');
  for (const [, anchor] of page.matchAll(/href="#(\w+)"/g)) expect(page).toContain(`id="${anchor}"`);
});

test("a skill that states no licence is shown with its source's", async () => {
  const { project, folder } = scratch();
  const source = folder('source', { ...files, LICENSE: readFileSync('LICENSE', 'utf8') });
  const { stdout } = await succeeds(project.run('inspect', source.path, '--skill', 'other'));
  expect(stdout).toMatch(/licence +MIT, from its source/);
});
