import type { KeyObject, X509Certificate } from 'node:crypto';
import { dirname, resolve } from 'node:path';
import { SkillmoatError } from '../error.ts';
import type { KnownToReader } from '../skill/signature/authenticate.ts';
import { parsePublicPem, type PublicPem } from '../skill/signature/pem.ts';
import { oneLine } from '../text/printable.ts';
import { isRecord, parseJson } from '../text/record.ts';
import { matchesWildcard } from '../text/wildcard.ts';
import { readPolicyText } from './load-policy.ts';
import type { Policy, PolicyLayer } from './policy.ts';

type SignerRule = NonNullable<PolicyLayer['signers']>[number];

/** Whom somebody trusts to sign. */
export interface TrustedSigners {
  roots: X509Certificate[];
  keys: KeyObject[];
  /** `trustedRoot` is the text of that file, for a Sigstore other than the public one. */
  identities: { subject: string; issuer: string; trustedRoot?: string }[];
}

/** What one layer says of one source's signers. */
export interface LayerSigners extends TrustedSigners, Pick<PolicyLayer, 'layer' | 'path'> {
  required: boolean;
}

const isInline = /-----BEGIN |^\s*\{/;
const loaded = new WeakMap<SignerRule, TrustedSigners>();

/** One entry for each layer that has a rule for the source. Hosts ignore case, so another spelling escapes no rule. */
export function signersFor(policy: Policy, sourceNames: readonly string[]): LayerSigners[] {
  return policy.flatMap((layer) => {
    const rules = (layer.signers ?? []).filter(({ source }) =>
      sourceNames.some((name) => matchesWildcard(source.toLowerCase(), name.toLowerCase())),
    );
    if (rules.length === 0) return [];
    const named = rules.map((rule) => trustedBy(layer, rule));
    return {
      layer: layer.layer,
      path: layer.path,
      required: rules.some(({ required }) => required),
      roots: named.flatMap(({ roots }) => roots),
      keys: named.flatMap(({ keys }) => keys),
      identities: named.flatMap(({ identities }) => identities),
    };
  });
}

/** The keys and the Sigstores that these layers name, which help to read a signature. */
export function knownTo(layers: readonly TrustedSigners[]): KnownToReader {
  return {
    keys: layers.flatMap(({ keys }) => keys),
    instances: layers.flatMap(({ identities }) => identities.flatMap(({ trustedRoot }) => trustedRoot ?? [])),
  };
}

/** Reads a rule's certificates and keys, and throws if one is unusable. */
export function trustedBy(layer: Pick<PolicyLayer, 'layer' | 'path'>, rule: SignerRule): TrustedSigners {
  const known = loaded.get(rule);
  if (known) return known;
  const place = (value: string) =>
    isInline.test(value) ? `the signers of ${rule.source} in ${layer.path}` : `${value}, which ${layer.path} names,`;
  const invalid = (value: string, problem: string) =>
    new SkillmoatError('invalid_settings', oneLine(`${place(value)} ${problem}`, 500));
  const contentOf = (value: string) => {
    if (isInline.test(value)) return value;
    if (layer.layer === 'team') throw invalid(value, "is a file, and a team's policy must hold the text itself");
    const text = readPolicyText(resolve(dirname(layer.path), value));
    if (text === undefined) throw invalid(value, 'does not exist');
    return text;
  };
  const pem = <Kind extends keyof PublicPem>(value: string, kind: Kind, problem: string): PublicPem[Kind] => {
    const found = parsePublicPem(contentOf(value), place(value))[kind];
    if (found.length === 0) throw invalid(value, problem);
    return found;
  };
  const instance = (value: string) => {
    const root = parseJson(contentOf(value));
    if (!isRecord(root) || !root.certificateAuthorities) throw invalid(value, "is not a Sigstore's trusted root");
    return JSON.stringify(root);
  };
  const { roots = [], keys = [], identities = [] } = rule;
  const trusted = {
    roots: roots.flatMap((value) => pem(value, 'certificates', 'has a public key under "roots"; it belongs in "keys"')),
    keys: keys.flatMap((value) => pem(value, 'keys', 'has a certificate under "keys"; it belongs in "roots"')),
    identities: identities.map((each) => ({ ...each, trustedRoot: each.trustedRoot && instance(each.trustedRoot) })),
  };
  loaded.set(rule, trusted);
  return trusted;
}
