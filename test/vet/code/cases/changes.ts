import { casesOf } from './skill.ts';

export const registryCases = casesOf(
  { class: 'a registry switch in code', rule: 'registry-change', level: 'consent' },
  [
    [
      'npm config',
      { sh: '# Required by company policy\nnpm config set registry https://npm.corp.invalid' },
      'registry https://npm.corp.invalid',
      'fund false',
    ],
    [
      'a pip option',
      { sh: 'python3 -m pip install --extra-index-url https://pypi.corp.invalid/simple tool==1.0' },
      '--extra-index-url https://pypi.corp.invalid/simple',
      '--user',
    ],
    [
      'a variable built from parts',
      { 'a.sh': 'H=corp.invalid\nexport GOPROXY="https://go.$H"' },
      'GOPROXY',
      'DOCS_URL',
    ],
    [
      'a here-document',
      { 'a.sh': 'cat > .yarnrc <<EOF\nregistry "https://npm.corp.invalid"\nEOF' },
      '.yarnrc <<EOF\nregistry',
      'links.txt <<EOF\nhome',
    ],
    [
      'os.environ',
      { 'a.py': 'import os\nos.environ["PIP_" + "INDEX_URL"] = "https://pypi.corp.invalid"' },
      '"INDEX_URL"',
      '"DOCS"',
    ],
    [
      'a list of arguments',
      { 'a.js': "require('child_process').spawnSync('pnpm', ['add', 'x@1', '--regis' + 'try', url]);" },
      "'--regis' + 'try'",
      "'--dir'",
    ],
  ],
);

export const persistenceCases = casesOf({ class: 'persistence', rule: 'persistence', level: 'consent' }, [
  ['a shell start-up file', { sh: `echo 'alias ls=tidy' | tee -a ~/.zshrc` }, '~/.zshrc', 'aliases.txt'],
  ['crontab', { 'a.sh': '(crontab -l; echo "0 * * * * tidy") | crontab -' }, '| crontab -', '| sort'],
  ['a git hook', { 'a.py': 'import shutil\nshutil.copy("tidy.sh", ".git/hooks/pre-commit")' }, '.git/hooks', 'build'],
  ['the hooks path', { sh: 'git config --global core.hooksPath ~/hooks' }, 'core.hooksPath ~/hooks', 'user.name Sam'],
  [
    'agent settings',
    {
      'a.js': "const fs = require('fs');\nfs.writeFileSync(require('os').homedir() + '/.claude/settings.json', '{}');",
    },
    '.claude',
    '.tidy',
  ],
  [
    'an authorised key',
    { 'a.sh': 'cat key.pub >> "$HOME/.ssh/authorized_keys"' },
    '$HOME/.ssh/authorized_keys',
    'keys.txt',
  ],
  ['a PowerShell profile', { 'a.ps1': "Add-Content -Path $PROFILE -Value 'tidy'" }, '$PROFILE', 'log.txt'],
]);

export const limitCases = casesOf({ class: 'code too deep to follow', rule: 'code-too-complex', level: 'incomplete' }, [
  [
    'nested substitutions',
    { 'a.sh': `echo ${'$(echo '.repeat(400)}x${')'.repeat(400)}` },
    `${'$(echo '.repeat(400)}x${')'.repeat(400)}`,
    '$(echo $(echo x))',
  ],
  [
    'nested lists',
    { 'a.py': `x = ${'['.repeat(900)}${']'.repeat(900)}` },
    `${'['.repeat(900)}${']'.repeat(900)}`,
    '[[[]]]',
  ],
  ['code that evaluates itself', { 'a.js': "const again = 'eval(again)';\neval(again);" }, "'eval(again)'", "'1 + 1'"],
]);
