import type { Frame } from '../flow/frame.ts';
import { defineRule } from './rule.ts';

export const setUpStep = defineRule('set-up-step', 'notice', {
  title: 'A page tells the agent to set up a tool',
  why: "It adds an MCP server or a plugin with the agent's own command, or runs a well-known maker's installer. The agent would do so in a tool call that you see, and no grant covers the change to its settings.",
  advice: 'Check that you want that tool, or set it up yourself first.',
});

/** Whether a reader sees this very command on a page, and the guard would see it as a call of the agent's shell. */
export function isVisibleCall({ unit, language, skill }: Frame): boolean {
  const isShell = language === 'shell' || language === 'powershell';
  return unit.page !== undefined && isShell && !skill.isIndirect && !unit.text.startsWith('#!');
}
