import { formatCapability } from '../../grant/capability.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import { shownAddress } from '../../project/lock-entry.ts';
import type { LicenceFile } from '../../protocol/licence-files.ts';
import type { UpstreamClaim } from '../../protocol/provenance.ts';
import { manifestOf, type Bundle } from '../../skill/bundle.ts';
import { digestOf } from '../../skill/digest.ts';
import { licenceOfText } from '../../skill/licence-texts.ts';
import { licenceOf, spdxExpression, type Licence } from '../../skill/licence.ts';
import { pluginFields, pluginServers, skillsInPlugin } from '../../skill/plugin.ts';
import type { Prerequisite } from '../../skill/prerequisites/prerequisite.ts';
import { releaseOf } from '../../skill/release.ts';
import { parentPath } from '../../skill/tree/tree.ts';
import { adaptationOf } from '../../sources/adapt/adaptation.ts';
import type { Origin } from '../../sources/source.ts';
import { oneLine } from '../../text/printable.ts';
import { stringOf } from '../../text/record.ts';
import type { BilledSkill } from './bill.ts';

type License = ({ id: string } | { name: string }) & { text?: { contentType: 'text/plain'; content: string } };

/** A component of CycloneDX 1.6. */
export interface Component {
  type: 'application' | 'library';
  'bom-ref': string;
  name: string;
  version?: string;
  description?: string;
  purl?: string;
  hashes?: { alg: 'SHA-256'; content: string }[];
  licenses?: ({ expression: string } | { license: License })[];
  evidence?: { licenses: { license: License }[] };
  externalReferences?: { type: 'vcs' | 'distribution'; url: string }[];
  pedigree?: {
    ancestors?: Omit<Component, 'bom-ref'>[];
    patches?: { type: 'unofficial'; diff: { text: { contentType: string; content: string } } }[];
  };
  properties?: { name: string; value: string }[];
  components?: Component[];
}

const longestVersion = 200;
const singleLicence = /^(?!LicenseRef-)[\w.-]+$/;
const scpAddress = /^([\w.-]+@[\w.-]+):\/?/;
const notInAddress = /[^\w\-.~:/?@!$&'()*+,;=%]|%(?![\da-f]{2})/giu;
const packageTypes: Partial<Record<Prerequisite['kind'], string>> = { python: 'pypi', npm: 'npm' };

export function skillRef(name: string): string {
  return `skill:${name}`;
}

export function skillComponent(skill: BilledSkill, ref: string): Component {
  const { name, entry, status, bundle, report, signature, patchText, upstream = entry?.copiedFrom } = skill;
  const manifest = bundle && manifestOf(bundle);
  const version = entry?.version ?? (manifest && releaseOf(manifest, bundle).version) ?? entry?.commit;
  const adaptation = entry && adaptationOf(entry);
  const ancestor: Omit<Component, 'bom-ref'> | undefined = upstream
    ? upstreamComponent(upstream)
    : adaptation && { type: 'library', name: entry.originalName ?? name, hashes: hashesOf(adaptation.sourceDigest) };
  const signer = signature?.signer ?? entry?.signer;
  const capabilities = entry?.grant ? capabilitiesOf(entry.grant) : (report?.capabilities ?? []);
  const licenses = (bundle && licensesOf(licenceOf(bundle))) ?? inheritedLicenses(skill);
  const parts = bundle ? pluginParts(bundle, ref, licenses) : [];
  return {
    type: 'library',
    'bom-ref': ref,
    name,
    version: version && oneLine(version, longestVersion),
    description: manifest?.description ?? (bundle && stringOf(pluginFields(bundle).description)),
    purl: entry && packageUrl(entry),
    hashes: hashesOf(entry?.digest ?? bundle?.digest),
    ...withLicenceTexts(licenses, skill.licenceFiles),
    externalReferences: entry && referencesOf(entry),
    pedigree: ancestor && {
      ancestors: [ancestor],
      patches: patchText
        ? [{ type: 'unofficial', diff: { text: { contentType: 'text/x-diff', content: patchText } } }]
        : undefined,
    },
    properties: propertiesOf({
      status,
      source: shownAddress(entry?.source),
      'copied-from': entry?.copiedFrom?.source,
      'source-type': entry?.sourceType,
      ref: entry?.ref,
      commit: entry?.commit,
      path: entry?.wholePlugin ? parentPath(entry.skillPath ?? '') || '.' : entry?.skillPath,
      'original-name': entry?.originalName,
      signature: signature?.status ?? (bundle && !signer ? 'unsigned' : undefined),
      signer: signer?.name,
      'signer-id': signer?.id,
      patch: adaptation?.patch?.file,
      brought: adaptation?.brought,
      verdict: entry?.approval?.verdict ?? report?.verdict,
      capability: [...new Set(capabilities.map(formatCapability))],
    }),
    components: parts.length > 0 ? parts : undefined,
  };
}

/** A whole plugin's skills and MCP servers. A skill that states no licence has the plugin's. */
function pluginParts(plugin: Bundle, ref: string, licenses: Component['licenses']): Component[] {
  const skills = skillsInPlugin(plugin.files).map(({ name, folder, files }): Component => {
    const bundle = { files, oddities: [], digest: digestOf(files) };
    const manifest = manifestOf(bundle);
    const { version } = releaseOf(manifest, bundle);
    return {
      type: 'library',
      'bom-ref': `${ref}/${folder}`,
      name,
      version: version && oneLine(version, longestVersion),
      description: manifest.description,
      hashes: hashesOf(bundle.digest),
      licenses: licensesOf(licenceOf(bundle)) ?? licenses,
      properties: propertiesOf({ part: 'skill', path: folder }),
    };
  });
  const servers = pluginServers(plugin).map(({ name, file }): Component => ({
    type: 'application',
    'bom-ref': `${ref}/mcp:${name}`,
    name,
    properties: propertiesOf({ part: 'mcp', path: file }),
  }));
  return [...skills, ...servers];
}

function upstreamComponent(upstream: Origin & Pick<UpstreamClaim, 'digest' | 'signature'>): Omit<Component, 'bom-ref'> {
  const { source, sourceBaseUrl, ref, commit, version = commit, skillPath, digest, signature } = upstream;
  return {
    type: 'library',
    name: shownAddress(source),
    version,
    purl: packageUrl(upstream),
    hashes: hashesOf(digest),
    externalReferences: referencesOf({ ...upstream, sourceUrl: sourceBaseUrl }),
    properties: propertiesOf({ ref, path: skillPath, signature: signature?.status, signer: signature?.signer }),
  };
}

/** A program, package, variable or MCP server. A skill pins no version of it. */
export function prerequisiteComponent({ kind, name }: Prerequisite): Component {
  const type = packageTypes[kind];
  const spelt = kind === 'python' ? name.toLowerCase().replaceAll('_', '-') : name;
  return {
    type: type ? 'library' : 'application',
    'bom-ref': `${kind}:${spelt}`,
    name: spelt,
    purl: type && `pkg:${type}/${encodePath(spelt)}`,
    properties: propertiesOf({ need: kind }),
  };
}

export function propertiesOf(facts: Record<string, string | string[] | undefined>): Component['properties'] {
  return Object.entries(facts).flatMap(([key, values]) =>
    [values ?? []].flat().map((value) => ({ name: `skillmoat:${key}`, value })),
  );
}

function hashesOf(digest: string | undefined): Component['hashes'] {
  return digest ? [{ alg: 'SHA-256', content: digest.slice('sha256:'.length) }] : undefined;
}

function licensesOf({ spdx, declared, files }: Licence): Component['licenses'] {
  if (spdx) return [singleLicence.test(spdx) ? { license: { id: spdx } } : { expression: spdx }];
  const name = declared ?? (files[0] && `see ${files.join(', ')}`);
  return name ? [{ license: { name } }] : undefined;
}

/** A file goes with the licence whose text it is. Any other, such as a NOTICE, is listed as evidence under its path. */
function withLicenceTexts(
  licenses: Component['licenses'],
  files: LicenceFile[] = [],
): Pick<Component, 'licenses' | 'evidence'> {
  const attached = ({ text }: LicenceFile) => ({ contentType: 'text/plain', content: text }) as const;
  const [first] = licenses ?? [];
  const id = first && 'license' in first && 'id' in first.license ? first.license.id : undefined;
  const own = id === undefined ? undefined : files.find(({ text }) => licenceOfText(text) === id);
  const others = files.flatMap((file) => (file === own ? [] : { license: { name: file.path, text: attached(file) } }));
  return {
    licenses: id && own ? [{ license: { id, text: attached(own) } }] : licenses,
    evidence: others.length > 0 ? { licenses: others } : undefined,
  };
}

function inheritedLicenses({
  entry,
  inheritedLicence = entry?.copiedFrom?.licence,
}: BilledSkill): Component['licenses'] {
  if (!inheritedLicence) return undefined;
  // A lock or a submitter can say anything, and the schema takes only known ids.
  return licensesOf({ spdx: spdxExpression(inheritedLicence), declared: "see its source's licence file", files: [] });
}

function packageUrl({ sourceType, source, commit, version, skillPath = '' }: Origin): string | undefined {
  const at = (pin: string | undefined) => (pin ? `@${encodeURIComponent(pin)}` : '');
  const folder = parentPath(skillPath) && `#${encodePath(parentPath(skillPath))}`;
  if (sourceType === 'github') return `pkg:github/${encodePath(source.toLowerCase())}${at(commit)}${folder}`;
  const isNpm = sourceType === 'npm' || sourceType === 'node_modules';
  return isNpm ? `pkg:npm/${encodePath(source.replace(/^npm:/, ''))}${at(version)}${folder}` : undefined;
}

/** An address in a lock may hold a password, or a token in its query. */
function referencesOf({ sourceType, source, sourceUrl = source, commit }: Origin): Component['externalReferences'] {
  const address = sourceType === 'github' ? `https://github.com/${source}` : sourceUrl.replace(scpAddress, 'ssh://$1/');
  const url = URL.parse(address);
  if (!url?.host) return undefined;
  const path = url.pathname.replace(notInAddress, encodeURIComponent);
  return [{ type: commit ? 'vcs' : 'distribution', url: `${url.protocol}//${url.host}${path}` }];
}

function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
