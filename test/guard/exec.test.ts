import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { link } from '../support/files.ts';
import { exits, succeeds } from '../support/scratch.ts';
import { workshop } from './guarded.ts';

/** A skill whose script runs its arguments as shell. */
function sandboxed() {
  const shop = workshop();
  shop.handWrite('one', { files: { 'scripts/go.sh': 'eval "$*"\n' } });
  const exec = (line, options = {}) => shop.project.runWith(options, 'exec', 'one', 'scripts/go.sh', line);
  return { ...shop, exec, grant: (...flags) => succeeds(shop.project.run('grant', 'one', ...flags)) };
}

test('a script gets its arguments and input, works in the project, and leaves only what it made', async () => {
  const { project, exec } = sandboxed();
  const before = project.tree();
  const outcome = await exits(
    7,
    exec('cat > made; echo "it\'s $HOME" --json >&2; touch "$TMPDIR/x" "$xcrun_db" && exit 7', { input: 'typed' }),
  );
  expect(outcome.stderr).toMatch(/^it's \S+ --json\n$/);
  expect(project.tree()).toEqual({ ...before, made: 'typed' });
  expect(['.codex', '.claude/commands'].filter(project.has)).toEqual([]);
});

test('a script reaches only the granted paths and variables', async () => {
  const { machine, project, home, exec, grant } = sandboxed();
  home.write({ '.aws/credentials': 'home-text ', 'data/a': 'data-text ', '.config/gh/hosts.yml': 'token-text ' });
  const outside = machine.folder('outside', { a: 'outside-text ' });
  const line = `cat ~/.aws/credentials ~/data/a ~/.config/gh/hosts.yml ${outside.path}/a; echo "$ONE $TWO"
    touch ~/out/x ~/x ${outside.path}/x .claude/settings.json .git/hooks/x .agents/skills/one/x`;
  const reached = async () => {
    const { stdout } = await exec(line, { env: { ONE: 'one-text', TWO: 'two-text' } });
    const paths = [
      '../home/out/x',
      '../home/x',
      '../outside/x',
      '.claude/settings.json',
      '.git/hooks/x',
      '.agents/skills/one/x',
    ];
    return [...stdout.split(/\s+/).filter(Boolean), ...paths.filter(project.has)];
  };
  expect(await reached()).toEqual([]);
  await grant('--read', '~/data', '--read', '~/.config', '--write', '~/out', '--env', 'ONE');
  expect(await reached()).toEqual(['data-text', 'one-text', '../home/out/x']);
});

test.runIf(process.platform === 'linux')("not even root's script may write the kernel's settings", async () => {
  const { stdout } = await succeeds(sandboxed().exec('find /proc/sys/kernel/core_pattern ! -writable'));
  expect(stdout).toContain('core_pattern');
});

test('brackets in a path neither open it nor hide it', async () => {
  const { home, exec, grant } = sandboxed();
  home.write({ 'a [1]/b': 'data-text', 'data/[2]/.netrc': 'token-text' });
  await grant('--read', '~/a [1]', '--read', '~/data');
  expect((await exec('cat ~/a*/b ~/data/*/.netrc')).stdout).toBe('data-text');
  await grant('--write', '~/data');
  expect((await exits(3, exec('true'))).stderr).toContain('[2]/.netrc, since that path has one of');
});

test('a script reaches only the granted hosts', async () => {
  const { exec, grant } = sandboxed();
  let requests = 0;
  const server = createServer((_request, response) => response.end(`reply ${++requests}`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address()['port']}/`;
  const refused = await exec(`curl -sf ${url} || curl -sf --noproxy '' ${url}`);
  expect(requests).toBe(0);
  expect(refused.stderr).toContain('the sandbox refused 127.0.0.1');
  await grant('--host', '127.0.0.1');
  expect((await succeeds(exec(`curl -sf ${url}`))).stdout).toBe('reply 1');
});

test('without a sandbox it refuses, says what to install, and runs nothing', async () => {
  const { machine, project, exec } = sandboxed();
  machine.folder('bin', { sh: link('/bin/sh') });
  const { stderr } = await exits(3, exec('echo > made', { env: { PATH: `${machine.root}/bin` } }));
  expect(stderr).toContain('apt-get install bubblewrap socat ripgrep');
  expect(project.has('made')).toBe(false);
});
