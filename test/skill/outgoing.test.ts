import { expect, test } from 'vitest';
import { sortOutgoing } from '../../src/skill/outgoing.ts';

test.each([
  [
    {},
    '.env~ .env-prod .env_old .a.md.swp .zsh_history a/terraform.tfstate.backup a.jks',
    '.env-example .environment main.tf history',
  ],
  [{}, '.env a/.env.local prod.env .ssh/config .git/HEAD', '.env.example .env.local.sample sample.env env.md'],
  [{ '.gitignore': '\ufeff*.log\r\n/out/\r\n!keep.log\r\n' }, 'a/b.log out/a', 'keep.log a/out/b'],
  [{ '.gitignore': '*.log', 'a/.gitignore': '!b.log\nc' }, 'b.log a/c', 'a/b.log c'],
  [{ '.gitignore': '*\nlocal.json' }, 'local.json', 'SKILL.md a.md'],
  [
    { '.gitignore': '!defaults.env\r\n!.*\n!node_modules\n!.git' },
    '.env .git/HEAD',
    'defaults.env node_modules/a/b.js',
  ],
])('with %j it leaves out %s and sends %s', async (lists, leftOut, sent) => {
  const files = [...Object.keys(lists), ...`${leftOut} ${sent}`.split(' ')].map((path) => ({ path }));
  const { kept } = await sortOutgoing(files, ({ path }) => Buffer.from(lists[path]));
  expect(kept.map(({ path }) => path)).toEqual([...Object.keys(lists), ...sent.split(' ')]);
});
