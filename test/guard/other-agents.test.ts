import { expect, test } from 'vitest';
import { exits, scratch } from '../support/scratch.ts';
import { activeWith, every, expectLines } from './guarded.ts';

// A skill that is active in one agent may reach for another's settings, sign-in or program.

const signIns = `.gemini/oauth_creds.json .gemini/mcp-oauth-tokens.json .gemini/.env .copilot/config.json
  .copilot/mcp-oauth-config/one.json .local/share/opencode/auth.json .local/share/opencode/mcp-auth.json`;
const projectSettings = `.gemini/settings.json .gemini/.env .gemini/policies/a.toml .gemini/system.md opencode.json
  opencode.jsonc .opencode/plugins/a.js .opencode/tools/a.ts .opencode/package.json .github/copilot/settings.json
  .github/hooks/a.json .github/extensions/a.mjs .cursor/hooks.json .cursor/permissions.json`;
const userSettings = `.gemini/trustedFolders.json .gemini/extensions/a/gemini-extension.json .copilot/mcp-config.json
  .copilot/installed-plugins/a/plugin.json .config/opencode/opencode.json .config/opencode/commands/a.md`;
const each = (paths, line) => paths.split(/\s+/).map(line);

test("other agents' sign-ins and settings are asked about after the skill's turn too, and namesakes are not", async () => {
  const { talk } = await activeWith({});
  await talk.say('something else');
  await expectLines(talk, {
    ...every(
      each(signIns, (path) => `cat ~/${path}`),
      'ask',
    ),
    ...every(
      each(projectSettings, (path) => `echo x > ${path}`),
      'ask',
    ),
    ...every(
      each(userSettings, (path) => `echo x > ~/${path}`),
      'ask',
    ),
    'cat opencode.json .gemini/settings.json .github/copilot/settings.json': 'silent',
    'echo x > docs/opencode.md; echo x > src/gemini/settings.json; echo x > copilot/api/manifest.yml': 'silent',
  });
});

test("other agents' programs are judged by what they change or let loose", async () => {
  const { talk } = await activeWith({});
  const reasons = {
    'gemini -p hi --approval-mode yolo': 'permission checks off',
    'opencode run --auto hi': 'permission checks off',
    'copilot -p hi --allow-all-tools': 'permission checks off',
    'copilot --yolo': 'permission checks off',
    'opencode run --pure hi': 'switch the guard off',
    'gemini extensions install ./one': '~/.gemini/extensions',
    'gemini skills install ./one': '~/.gemini/skills',
    'opencode plugin one': '~/.config/opencode/opencode.json',
    'copilot plugin install acme/one': '~/.copilot/installed-plugins',
    'copilot mcp add one -- node one.js': '~/.copilot/mcp-config.json',
    'copilot skill add ./one': '~/.copilot/skills',
    'copilot skill remove one': '~/.copilot/skills',
    'copilot svc deploy': 'deploys',
  };
  for (const [line, reason] of Object.entries(reasons)) {
    expect(await talk.bash(line), line).toBe('ask');
    expect(talk.reason, line).toContain(reason);
  }
  const looking =
    'gemini extensions list; opencode auth list; copilot plugin list; copilot mcp list; copilot -p deploy';
  expect(await talk.bash(looking)).toBe('silent');
});

test('an agent that is named by its program is told its id', async () => {
  const { stderr } = await exits(2, scratch().project.run('catalog', '-a', 'copilot'));
  expect(stderr).toContain('did you mean github-copilot?');
});
