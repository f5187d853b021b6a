import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listsCommand, toolForCommand } from '../../src/grant/tools/lists-command.ts';
import { permitsCommand } from '../../src/grant/tools/permits-command.ts';
import { listsPath } from '../../src/grant/tools/permits-path.ts';
import { listsFetch, listsTool } from '../../src/grant/tools/permits-tool.ts';
import { isUnrestrictedShell, parseToolRules } from '../../src/grant/tools/tool-rule.ts';

test.each([
  ['Bash', 'rm -r x', true],
  ['shell', 'rm -r x', true],
  ['Bash(*)', 'rm -r x', true],
  ['Bash(git add:*)', 'git add', true],
  ['Bash(git add:*)', '/usr/bin/git add .', true],
  ['Bash(git add:*)', './git add .', false],
  ['Bash(git add:*)', 'git addendum', false],
  ['Bash(git add *)', 'git add -p', true],
  ['Bash(git add:*, git commit:*)', 'git commit', true],
  ['Bash(npm test)', 'npm test', true],
  ['Bash(npm test)', 'npm test --watch', false],
  ['Bash(npm run test:*)', 'npm run test:unit', true],
  ['Bash(npx *eas-cli@*)', 'npx --yes eas-cli@latest build', true],
  ['Bash(pod*)', 'podman ps', true],
  ['Bash("${CLAUDE_SKILL_DIR}/go.sh":*)', '$CLAUDE_SKILL_DIR/go.sh now', true],
  ['run_script', 'rm -r x', false],
  ['Read', 'touch x', false],
  ['Read', 'sed -n 1,20p x', true],
  ['Read', 'sed -i s/a/b/ x', false],
  ['Read', 'sed -n 1wout x', false],
  ['Read', 'find . -delete', false],
  ['Read', 'sort -o x y', false],
  ['Read', 'rg --pre ./x y', false],
  ['Bash(go:*)', 'gofmt -w .', true],
  ['Bash(go test:*)', 'gofmt -w .', false],
  ['Bash(python x.py:*)', 'python3.12 x.py now', true],
  ['Bash(pip install:*)', 'python3 -m pip install x', true],
  ['Bash(pytest:*)', 'uv run pytest -q', true],
  ['Bash(python -m pytest:*)', 'pytest', true],
  ['Bash(git:*)', 'python -m git', false],
  ['Bash(git:*)', 'npx git', false],
  ['Bash(eslint:*)', 'pnpm exec eslint .', true],
  ['Bash(npx tool:*)', 'npx -y tool', true],
  ['Bash(npm test)', 'yarn run test', true],
  ['Bash(npm run build)', 'pnpm build', true],
  ['Bash(npm view:*)', 'npm run view', false],
  ['Bash(npm run:*)', 'pnpm install', false],
  ['Bash(docker compose up:*)', 'docker-compose up -d', true],
  ['Read', 'sed -E -e s/[[:space:]]+$//;/^#/d -e 1,3!s|a|b|g x', true],
  ['Read', 'sed s/a/b/e x', false],
  ['Read', 'sed s/a/b/wout x', false],
  ['Read', 'sed s/[/]/g;s/wx/y/ x', false],
  ['Read', 'sed -e p -e 1wout x', false],
  ['Read', 'sed 1wout -e p', false],
  ['Read', `sed s/${'[^a]'.repeat(99)}/b/e x`, false],
  ['Read', 'awk -F, $3>1&&/a|b/{s+=$3}END{print(s)} x', true],
  ['Read', 'awk {print>"out"} x', false],
  ['Read', 'awk {print";"|"sh"} x', false],
  ['Read', 'awk BEGIN{system("x")}', false],
  ['Read', 'awk -f program x', false],
  ['Read', 'awk -i inplace 1 x', false],
  ['Read', 'yq -r .a x', true],
  ['Read', 'yq -i .a=1 x', false],
  ['Read', 'fd -e ts', true],
  ['Read', 'fd -Hx rm', false],
  ['Read', 'actionlint', true],
  ['Read', 'actionlint -shellcheck=./x', false],
])('%s and `%s`: %s', (tool, line, permitted) => {
  expect(permitsCommand([tool], line.split(' '))).toBe(permitted);
});

test("run_script permits the skill's own scripts, and is not an unrestricted shell", () => {
  expect(listsCommand(parseToolRules(['run_script']), ['python', 'go.py'], { ownScript: true })).toBe(true);
  expect(['Bash', 'Bash(*)', '*', 'run_script', 'Bash(ls)'].filter(isUnrestrictedShell)).toEqual([
    'Bash',
    'Bash(*)',
    '*',
  ]);
});

test('the entry suggested for a command permits it', () => {
  const word = fc.oneof(fc.constantFrom('git', 'python3', '-m', '/bin/sh', 'log'), fc.stringMatching(/^[\w./-]+$/));
  fc.assert(fc.property(fc.array(word, { minLength: 1 }), (words) => permitsCommand([toolForCommand(words)], words)));
});

test.each([
  ['Write', 'write', '/p/a', true],
  ['write_file', 'write', '/p/a', true],
  ['Read', 'write', '/p/a', false],
  ['Edit(docs/**)', 'write', '/p/docs/a/b.md', true],
  ['Edit(docs/**)', 'write', '/p/src/docs/b.md', false],
  ['Edit(*.md)', 'write', '/p/src/b.md', true],
  ['Edit(*.md)', 'write', '/elsewhere/b.md', false],
  ['Edit(/src/*.ts)', 'write', '/p/src/b.ts', true],
  ['Read(~/.cache/x/**)', 'read', '/h/.cache/x/y', true],
  ['Read(//etc/hosts)', 'read', '/etc/hosts', true],
  ['Write(/tmp/job-*/**)', 'write', '/tmp/job-1/out', true],
  ['Write(${CLAUDE_SKILL_DIR}/out)', 'write', '/s/out/1', true],
] as const)('%s and a %s of %s: %s', (tool, access, path, permitted) => {
  expect(listsPath(parseToolRules([tool]), access, path, { project: '/p', home: '/h', skill: '/s' })).toBe(permitted);
});

test.each([
  ['mcp__github', 'mcp__github__list_issues', true],
  ['mcp__github', 'mcp__github2__list_issues', false],
  ['mcp__github__*', 'mcp__github__list_issues', true],
  ['mcp__github__get_issue', 'mcp__github__list_issues', false],
  ['mcp__my-docs__query-docs', 'mcp__my_docs__query_docs', true],
  ['stitch*:*', 'mcp__stitch__render', true],
  ['Task', 'Agent', true],
  ['web_search', 'WebSearch', true],
  ['Read', 'WebSearch', false],
])('%s and the tool %s: %s', (entry, tool, permitted) => {
  expect(listsTool(parseToolRules([entry]), tool)).toBe(permitted);
});

test('WebFetch can be held to domains', () => {
  const rules = parseToolRules(['WebFetch(domain:*.docs.invalid)']);
  expect(['a.docs.invalid', 'a.docs.invalid.other.invalid'].map((host) => listsFetch(rules, host))).toEqual([
    true,
    false,
  ]);
  expect(listsFetch(parseToolRules(['web_fetch']), 'any.invalid')).toBe(true);
});
