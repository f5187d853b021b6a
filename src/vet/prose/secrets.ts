import { findSecrets } from '../../text/find-secrets.ts';
import type { Evidence } from '../evidence.ts';
import type { Passage } from './passage.ts';

/** Reports credentials written out in full. The message never holds one. */
export function checkSecrets(evidence: Evidence, passage: Passage): void {
  for (const { kind, at } of findSecrets(passage.text))
    evidence.find('embedded-secret', passage.at(at), `holds what looks like ${kind}`);
}
