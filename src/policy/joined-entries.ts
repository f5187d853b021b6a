import { capabilityKinds } from '../grant/capability.ts';
import type { PolicyFile } from './policy.ts';

const kind = `(?:${capabilityKinds.join('|')})`;
/** What stands before another capability: a comma or semicolon, or a blank before `kind:`. */
const beforeCapability = new RegExp(`[,;](?= *${kind} *(?:[:,;]|$))| (?=${kind}:)`);
/** The kinds whose values never hold a comma. */
const listOfNames = /^(act|command|host|env):(.*)$/;

/** A list of refusals that was typed as one entry would match nothing, and so refuse nothing. */
export function withEntriesApart(policy: PolicyFile): PolicyFile {
  const { forbiddenCapabilities, notRunnable } = policy;
  return {
    ...policy,
    ...(forbiddenCapabilities && { forbiddenCapabilities: forbiddenCapabilities.flatMap(splitCapabilities) }),
    ...(notRunnable && { notRunnable: notRunnable.flatMap(splitAtCommas) }),
  };
}

/** @example splitCapabilities('command:rm, ls, autorun') // ['command:rm', 'command:ls', 'autorun'] */
export function splitCapabilities(entry: string): string[] {
  return entry.split(beforeCapability).flatMap((piece) => {
    const pattern = piece.trim();
    const [, name, values = ''] = listOfNames.exec(pattern) ?? [];
    const parts = splitAtCommas(values);
    return parts.length > 0 ? parts.map((value) => `${name}:${value}`) : pattern || [];
  });
}

export function splitAtCommas(entry: string): string[] {
  return entry.split(',').flatMap((part) => part.trim() || []);
}
