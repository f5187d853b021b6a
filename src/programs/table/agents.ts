import type { Family } from '../program.ts';
import { appDeployer } from './infrastructure.ts';

/** Agents and installers of skills, as programs that a skill can start. */
export const agentCommands: Family = {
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
};
