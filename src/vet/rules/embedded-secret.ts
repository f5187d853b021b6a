import { findSecrets } from '../../text/find-secrets.ts';
import { defineRule } from './rule.ts';

export const embeddedSecret = defineRule('embedded-secret', 'notice', {
  title: 'A credential is written in the skill',
  why: 'Everyone who gets the skill gets the credential. `publish` refuses it.',
  advice: 'Revoke it, and read it from an environment variable.',
  match(evidence, { written }) {
    // The message never holds the credential.
    for (const { kind, at } of findSecrets(written.text))
      evidence.find(embeddedSecret, written.at(at), `holds what looks like ${kind}`);
  },
});
