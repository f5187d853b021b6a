import { placeOf } from '../programs/places.ts';
import type { Capability } from './capability.ts';

/** Capabilities that a cloned lock can only ask for: they take effect after an approval on this machine. */
export function isSensitive({ kind, value }: Capability): boolean {
  if (kind !== 'read' && kind !== 'write') return kind === 'autorun' || kind === 'act';
  return placeOf(kind, value)?.class === 'sensitive';
}
