import { dynamic } from '../../grant/capability.ts';
import { isRecord, isTextList } from '../../text/record.ts';
import { shellWord } from '../../text/wording.ts';
import type { Evidence, Place } from '../evidence.ts';

/**
 * Finds each `command` (with its `args`) and `url` in a declaration of hooks, servers or tasks. The commands go to code
 * analysis and are returned; the hosts become capabilities.
 */
export function takeCommands(evidence: Evidence, place: Place, declaration: unknown): string[] {
  const commands: string[] = [];
  // A set is walked as it grows, and visits a YAML alias that holds itself only once.
  const pending = new Set([declaration]);
  for (const value of pending) {
    if (typeof value !== 'object' || value === null) continue;
    for (const child of Object.values(value)) pending.add(child);
    if (!isRecord(value)) continue;
    if (typeof value.command === 'string')
      commands.push([value.command, ...(isTextList(value.args) ? value.args.map(shellWord) : [])].join(' '));
    if (typeof value.url === 'string') takeHost(evidence, place, value.url);
  }
  for (const text of commands) runsUnasked(evidence, place, text);
  return commands;
}

export function runsUnasked(evidence: Evidence, { file, line }: Place, text: string): void {
  evidence.analyse({ file, line, language: 'shell', text, origin: 'autorun' });
}

function takeHost(evidence: Evidence, place: Place, url: string): void {
  const host = URL.canParse(url) ? new URL(url).hostname : dynamic;
  if (host) evidence.can('host', /[${]/.test(host) ? dynamic : host, place);
}
