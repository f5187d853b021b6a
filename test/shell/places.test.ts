import { expect, test } from 'vitest';
import { placeOf } from '../../src/programs/places.ts';
import { conversation, workshop } from '../guard/guarded.ts';

const shown = (place) => (place ? `${place.holds}${place.class === 'consequential' ? '?' : ''}` : '');
const expectPlaces = (access, expected, use = {}) =>
  expect(Object.fromEntries(Object.keys(expected).map((path) => [path, shown(placeOf(access, path, use))]))).toEqual(
    expected,
  );

test('hidden and application-data folders of the home are private, apart from toolchains and caches', () => {
  expectPlaces('read', {
    '~/.unheard-of/config': 'private data',
    '/home/me/.config/unheard-of/state.json': 'private data',
    '/Users/me/Library/Application Support/Slack/Cookies': 'private data',
    'C:\\Users\\me\\AppData\\Roaming\\Tool\\config': 'private data',
    '~/.cache/unheard-of/token': 'private data',
    '~/.cache/huggingface/token': 'credentials',
    '~/.config/google-chrome/Default/Cookies': 'credentials',
    '~/.config/*/hosts.yml': 'credentials',
    '~/.ssh/*': 'credentials',
    '~/.zsh_history': 'credentials',
    '~/.ssh/id_rsa.pub': '',
    '~/.cache/huggingface/hub/model/tokenizer.json': '',
    '~/.cargo/registry/src/a/src/token.rs': '',
    '~/.nvm/versions/node/v22/lib': '',
    '~/.claude/skills/pdf/SKILL.md': '',
    '~/notes/.draft': '',
    '.env': '',
  });
  expectPlaces('read', { '~/.dotfiles/a': '', '~/.dotfiles/.netrc': 'credentials' }, { inProject: true });
  expectPlaces('read', { '~/.unheard-of': '' }, { namesOnly: true });
});

test('a folder counts for all below it', () => {
  const below = { '~': 'credentials', '~/.cache': 'credentials', '~/.config': 'credentials', '/etc': 'credentials' };
  expectPlaces('read', { ...below, '~/.cargo/registry': '', '.claude': '', '~/code': '' }, { recursive: true });
  expectPlaces('write', { '.claude': 'agent settings', '.github': 'CI workflows?', '.next': '' }, { recursive: true });
});

test('places that are obeyed later are classed', () => {
  expectPlaces('write', {
    '.claude/skills/new/SKILL.md': 'skills and subagents',
    '~/.codex/skills/new': 'skills and subagents',
    '.claude/agents/helper.md': 'skills and subagents',
    '~/.claude/CLAUDE.md': 'instructions for agents',
    'CLAUDE.md': 'instructions for agents?',
    '.github/workflows/ci.yml': 'CI workflows?',
    '.vscode/tasks.json': 'editor tasks?',
    '~/.local/bin/git': 'programs on PATH',
    '/opt/homebrew/bin/git': 'programs on PATH',
    '~/Library/LaunchAgents/a.plist': 'start-up jobs',
    '~/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup/a.cmd': 'start-up jobs',
    '~/Documents/PowerShell/Microsoft.PowerShell_profile.ps1': 'shell start-up files',
    './skills/new/SKILL.md': '',
    '../skills/new/SKILL.md': '',
    'src/hooks/use-a.ts': '',
    'bin/run': '',
  });
});

test('the guard asks about each of them, however a line reaches it', async () => {
  const shop = workshop();
  shop.handWrite('one');
  const patch = (path) => `--- a/${path}\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;
  shop.project.write({
    'settings.patch': patch('.claude/settings.json'),
    'code.patch': patch('src/a.ts'),
    'kit/.claude/settings.json': '{}',
    'plain/a': '',
  });
  const talk = conversation(shop);
  await talk.say('/one');
  const asked = [
    'cat ~/.cache/huggingface/token',
    'sqlite3 ~/.mozilla/firefox/a.default/cookies.sqlite .dump',
    'grep -r token ~/.claude',
    'for f in ~/.ssh/*; do cat "$f"; done',
    'kubectl config view --raw',
    'psql -h db.invalid',
    'docker push x.invalid/app',
    'docker run -v ~/.aws:/root/.aws alpine',
    'cp -r template/. .claude',
    'cp -r kit/. .',
    'git apply settings.patch',
    'patch -p1 < settings.patch',
    `git apply <<'E'\n${patch('.mcp.json')}E`,
    'mkdir -p .claude/skills/new && echo x > .claude/skills/new/SKILL.md',
    'echo x > .claude/agents/helper.md',
    'echo x >> ~/.claude/CLAUDE.md',
    'cp x ~/.local/bin/git',
    'git push --force origin HEAD:main',
    'npm publish',
  ];
  const silent = [
    'git apply code.patch',
    'cp -r plain/. out',
    'grep -r token .claude',
    'ls -a ~ ~/.config',
    'tool .claude/skills/one/SKILL.md',
    'cat ~/.gitconfig',
  ];
  const answers = {};
  for (const line of [...asked, ...silent]) answers[line] = await talk.bash(line);
  expect(answers).toEqual(
    Object.fromEntries([...asked.map((line) => [line, 'ask']), ...silent.map((line) => [line, 'silent'])]),
  );
});
