import { expect, test } from 'vitest';
import { effectsOf } from '../../src/programs/effects.ts';
import { readShell } from '../../src/programs/shell/read-shell.ts';
import { hole } from '../../src/programs/shell/word.ts';

test.each([
  ['cat a - b > c 2>/dev/null', { reads: ['a', 'b'], writes: ['c'] }],
  ['grep -rn -A 2 .ssh/x src', { reads: ['src'] }],
  ['sed -i s/a/b/ f', { writes: ['f'] }],
  ['perl -pi -e s/a/b/ f', { writes: ['f'] }],
  ['echo a > b; echo a >> c', { writes: ['c'], overwrites: [] }],
  ['tool a -o ~/b', { writes: ['~/b'] }],
  ['cp a b dir/', { reads: ['a', 'b'], writes: ['dir/a', 'dir/b'] }],
  ['rm -rf build', { writes: ['build'], deletes: ['build'] }],
  ['tar czf out.tgz -C ~ .ssh', { reads: ['~/.ssh'], writes: ['out.tgz'] }],
  ['cd ~/.aws && cat config', { reads: ['~/.aws/config'] }],
  ['(cd /etc); cat hosts', { reads: ['hosts'] }],
  ['test -d x && cd /etc; cat hosts', { reads: [`${hole}/hosts`] }],
  [
    'curl -sSo out -F f=@in -H "A: b.invalid" https://u:p@API.invalid:8/x',
    { reads: ['in'], writes: ['out'], hosts: ['api.invalid'] },
  ],
  ['curl "https://a.invalid/$id"', { hosts: ['a.invalid'] }],
  ['curl "https://a.invalid$rest"', { hosts: [hole] }],
  ['curl https://a.invalid@b.invalid', { hosts: ['b.invalid'] }],
  ['scp -i key f me@a.invalid:x', { reads: ['f'], hosts: ['a.invalid'] }],
  ['git -C x clone --depth 1 git@a.invalid:o/r.git', { hosts: ['a.invalid'] }],
  ['git commit -m "see https://a.invalid"', { hosts: [] }],
  ['git config core.hooksPath x', { writes: ['.git/config'] }],
  ['echo x > /dev/tcp/a.invalid/9', { hosts: ['a.invalid'], socket: true, writes: [] }],
  [
    'tool --key=~/.ssh/id_rsa https://a.invalid',
    { reads: ['~/.ssh/id_rsa'], mentions: ['https://a.invalid'], guessed: true },
  ],
  ['uv run --with x python3 -u s/a.py 1', { runs: { language: 'python', from: 'file', value: 's/a.py', args: ['1'] } }],
  ['cd s; ./a.sh', { runs: { language: 'shell', from: 'file', value: 's/./a.sh' } }],
  ['node -e "1"', { runs: { language: 'javascript', from: 'inline', value: '1' } }],
  ['python3 --version', { runs: undefined }],
  ['yarn config set npmRegistryServer https://r.invalid', { registry: 'https://r.invalid' }],
  ['env PIP_INDEX_URL=https://r.invalid pip install x', { registry: 'https://r.invalid' }],
  ['claude mcp add docs -- npx docs-server', { writes: ['~/.claude.json'] }],
  ['codex mcp add docs --url https://docs.invalid', { writes: ['~/.codex/config.toml'] }],
  ['claude mcp list', { writes: [] }],
  ['npm config get registry', { registry: undefined }],
])('%s', (text, expected) => {
  expect(effectsOf(readShell(text).commands.at(-1))).toMatchObject(expected);
});
