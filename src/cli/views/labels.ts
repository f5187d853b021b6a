import { agentById } from '../../agents/agents.ts';
import { findAdapter } from '../../agents/registry.ts';
import type { Origin } from '../../sources/source.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';

/** @example 'acme/skills#v2 @ 1a2b3c4' */
export function originLabel(
  { source, ref, commit }: Partial<Pick<Origin, 'source' | 'ref' | 'commit'>>,
  fromCommit?: string,
): string {
  const commits = [...new Set([fromCommit, commit])].flatMap((id) => id?.slice(0, 7) ?? []).join(' → ');
  return oneLine(`${source ?? ''}${ref && ref !== commit ? `#${ref}` : ''}${commits && ` @ ${commits}`}`);
}

export function displayName(id: string): string {
  return (agentById(id) ?? findAdapter(id))?.name ?? id;
}

export function agentNames(ids: readonly string[]): string {
  return listSome(ids.map(displayName), 3);
}
