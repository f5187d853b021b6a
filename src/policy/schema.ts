import * as z from 'zod/mini';
import { capabilityKinds } from '../grant/capability.ts';
import { digestPattern } from '../skill/digest.ts';

const key = <Schema extends z.ZodMiniType>(schema: Schema, description: string) =>
  z.optional(schema).check(z.describe(description));
const texts = z.array(z.string().check(z.minLength(1)));
const positive = z.int().check(z.positive());
const amount = z.number().check(z.nonnegative());
const hostPattern = z
  .string()
  .check(
    z.regex(/^(?:[^\s/:]+|\[?[\da-f]*:[\da-f]*:[\da-f:]*\]?)$/, 'expected a host name without a scheme, port or path'),
  );
const capabilityPattern = z
  .string()
  .check(
    z.regex(
      new RegExp(`^(${capabilityKinds.join('|')})(:.+)?$`),
      `expected one of ${capabilityKinds.join(', ')}, alone or as kind:pattern`,
    ),
  );

const text = z.string().check(z.minLength(1));
const signerRule = z.strictObject({
  source: text.check(z.describe('A source or a pattern, as in `allowedSources`.')),
  roots: key(texts, 'Root certificates: PEM text, or the path of a PEM file from the folder of this policy.'),
  keys: key(texts, 'Public keys, given in the same way.'),
  identities: key(
    z.array(z.strictObject({ subject: text, issuer: text, trustedRoot: z.optional(text) })),
    "Keyless identities. `subject` may hold `*`; `trustedRoot` is a private Sigstore's trusted_root.json.",
  ),
  required: key(z.boolean(), 'Refuse a skill of this source unless it has a trusted signature.'),
});

/** `skillmoat.json`, and the one list of its keys. An unknown key is an error, because a misspelt limit would otherwise not apply. */
export const policySchema = z.strictObject({
  $schema: z.optional(z.string()),
  allowedSources: key(
    texts,
    'The only sources that skills may come from, such as "acme/*", "git.example.com/team/*" or "./skills/*".',
  ),
  allowedUpstreams: key(
    texts,
    'The only sources that skills may be copied from into the team\'s directory, such as "anthropics/*", or "*" for any. Without it, `allowedSources` holds for copying too.',
  ),
  deniedSkills: key(
    texts,
    'Skills that may be neither installed nor loaded: a name, SOURCE@NAME, a source or a digest, such as "crypto-*" or "acme/skills@deploy".',
  ),
  allowedLicences: key(
    texts,
    'The only licences that skills may have, as SPDX ids such as "MIT" or "BSD-*". "other" allows terms that are no standard text, and "none" a skill that states none.',
  ),
  requirePins: key(z.boolean(), 'A git source must name a tag or commit, and every lock entry must have a digest.'),
  requireApproved: key(z.boolean(), 'Only skills that are approved in a lock, or lie under `approvedPaths`, may load.'),
  approvedPaths: key(
    texts,
    'Folders whose skills `requireApproved` lets load without a lock, such as "skills" or "~/.claude/plugins".',
  ),
  signers: key(
    z.array(signerRule),
    'Who is trusted to sign the skills of a source, and whether they must be signed. A project can only narrow this.',
  ),
  allowedHosts: key(
    z.array(hostPattern),
    'Hosts that skills may contact, such as "*.example.com". Any other is a consent finding.',
  ),
  forbiddenCapabilities: key(
    z.array(capabilityPattern),
    'Capabilities that no flag can approve: a kind ("autorun") or kind:pattern ("read:~/.ssh*").',
  ),
  limits: key(
    z.strictObject({ files: z.optional(positive), fileBytes: z.optional(positive), totalBytes: z.optional(positive) }),
    'Tighter limits for one skill.',
  ),
  minimumAgeDays: key(amount, 'How old a commit must be before it is added or updated to.'),
  requireSandbox: key(z.boolean(), "Skills' scripts may run only through `skillmoat exec`."),
  strictTools: key(
    z.boolean(),
    "A skill's `allowed-tools` is an allow-list even when the model loads the skill in the middle of other work.",
  ),
  confirmScripts: key(z.boolean(), 'Every script asks before its first run, even one that a review listed.'),
  notRunnable: key(texts, 'Skills that `skillmoat run` refuses.'),
  autoApproveCostUsd: key(
    amount,
    'A run estimated at no more than this needs no approval, and is capped at it. A project can only lower it.',
  ),
  permissionMode: key(z.string(), "The project's default permission mode for runs."),
  waivers: key(
    z.array(
      z.strictObject({
        digest: z.string().check(z.regex(digestPattern)),
        rule: z.string(),
        reason: z.string().check(z.minLength(1)),
        expires: z.optional(z.iso.date()),
      }),
    ),
    "Findings to set aside, each for one rule in one skill's digest.",
  ),
});
