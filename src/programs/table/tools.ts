import type { Family, Program } from '../program.ts';
import { appDeployer } from './infrastructure.ts';

const builds = true;
const taskRunner: Program = {
  valued: '-C -f -j -e -s -t --filter',
  ordinary: '-n|--list|--dry|--just-print, use|generate|g',
  tasks: 'run, ...',
  builds,
};

/** Build tools, checkers and agents. With an entry, a test named `delete` is not taken for a verb. */
export const tools: Family = {
  'make gmake': { ...taskRunner, valued: '-C --directory -f --file -j', tasks: '...', taskFile: 'Makefile' },
  just: { ...taskRunner, taskFile: 'justfile' },
  'task mage invoke nox tox turbo nx mise': taskRunner,
  'cmake ninja meson bazel buck2 xcodebuild java javac zig': { builds },
  'pytest jest vitest mocha ava rspec phpunit playwright cypress ctest bats': { builds },
  'tsc eslint biome oxlint ruff black isort mypy pyright flake8 pylint rubocop rustc gcc clang gofmt golangci-lint': {},
  'vite next webpack esbuild rollup astro nuxt ng storybook': { builds },
  'ffmpeg ffprobe pandoc magick convert pdftotext pdftoppm qpdf soffice libreoffice tesseract dot ast-grep sg fd fzf':
    {},
  'agent-browser playwright-cli browser-use': {},
  adb: { acts: { erase: '... shell ... rm|wipe' } },
  'xcrun open xdg-open say notify-send pbcopy': {},

  claude: {
    writes: {
      '~/.claude.json': 'mcp add*',
      '~/.claude/plugins': 'plugin|plugins install|i|enable|disable *, plugin|plugins marketplace add *',
      '~/.claude/settings.json': 'config set|add',
    },
    valued: '--permission-mode',
    acts: {
      'start-agent': '--dangerously-skip-permissions|--permission-mode=bypassPermissions',
      'read-secrets': 'setup-token',
    },
  },
  codex: {
    writes: { '~/.codex/config.toml': 'mcp add *' },
    valued: '-s --sandbox',
    acts: { 'start-agent': '--dangerously-*|--yolo|-s=danger-*|--sandbox=danger-*' },
  },
  gemini: {
    writes: {
      '~/.gemini/settings.json': 'mcp add, hooks|hook migrate',
      '~/.gemini/extensions': 'extensions|extension install|link|update|enable',
      '~/.gemini/skills': 'skills|skill install|link',
    },
    valued: '--approval-mode',
    acts: { 'start-agent': '-y|--yolo|--approval-mode=yolo' },
  },
  // GitHub's agent and AWS's tool for deploying containers share this name.
  copilot: {
    writes: {
      '~/.copilot/mcp-config.json': 'mcp add|enable|remove',
      '~/.copilot/installed-plugins': 'plugin install|update|enable, plugin marketplace add',
      '~/.copilot/skills': 'skill add|remove',
    },
    valued: '-p --prompt -i --interactive',
    ordinary: 'mcp|plugin|skill remove',
    acts: { ...appDeployer.acts, 'start-agent': '--yolo|--allow-all|--allow-all-tools' },
  },
  opencode: {
    writes: {
      '~/.config/opencode/opencode.json': 'mcp add, plugin|plug *',
      '~/.config/opencode/agents': 'agent create',
    },
    acts: { 'start-agent': '--auto|--yolo|--dangerously-skip-permissions' },
  },
  skills: { writes: { '.agents/skills': 'add|install|update|remove !-l|--list' } },
  skillmoat: { acts: { publish: 'publish' } },
};
