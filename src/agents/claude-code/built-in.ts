import { join } from 'node:path';
import { readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { asList, asText, parseJson } from '../../text/record.ts';
import { bridgeListings } from './bridge-status.ts';

const known =
  `agents auto-mode-setup autocompact batch claude-api clear code-review color compact config context dataviz debug
  deep-research doctor effort fast fewer-permission-prompts focus goal heapdump init insights list-agents loop mcp model
  output-style plugin-authoring recap reload-plugins reload-skills rename run run-skill-generator security-review simplify
  team-onboarding update-config usage verify workflow-authoring`.split(/\s+/);

/**
 * The commands that Claude Code has itself, which no bridged skill can replace. Its versions and its terminal have
 * further ones, so the bridge notes each that it finds in a skill's way.
 */
export function builtInCommands(context: Context): Set<string> {
  const noted = parseJson(readText(join(bridgeListings(context), 'built-in.json')) ?? '[]');
  return new Set([...known, ...asList(noted).map(asText)]);
}
