import { defineRule } from './rule.ts';

export const hostNotAllowed = defineRule('host-not-allowed', 'consent', {
  title: 'A host is outside the policy',
  why: 'The skill contacts a host that `allowedHosts` does not list.',
  advice: 'Add the host to `allowedHosts` if it is meant to be reached.',
});

export const capabilityForbidden = defineRule('capability-forbidden', 'block', {
  title: 'Policy forbids a capability',
  why: 'The skill can do something that `forbiddenCapabilities` lists. No flag or waiver overrides that.',
  advice: 'Choose another skill, or ask the owner of the policy.',
});

export const skillRefused = defineRule('skill-refused', 'block', {
  title: 'Policy or the team refuses the skill',
  why: 'It is revoked, or policy does not allow its source or the way in which it was installed. The guard will not load it.',
  advice: 'Remove it, install it with `skillmoat add` from an allowed source, or ask the owner of the policy.',
});

export const signatureMismatch = defineRule('signature-mismatch', 'consent', {
  title: 'The signature does not match',
  why: 'The skill has a `skill.oms.sig`, but its files are not the ones that were signed, or the signature is damaged.',
  advice: 'Read the files that differ, and ask the publisher to sign again.',
});

// A report does not depend on policy, so `policy/` raises these when it is applied to one, and `trust/` the last.
