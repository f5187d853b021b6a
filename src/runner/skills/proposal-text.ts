import { capabilityInWords } from '../../grant/capability-words.ts';
import { isAct, type Capability } from '../../grant/capability.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import type { Outcome } from '../../install/pipeline.ts';
import type { Review } from '../../install/review.ts';
import { signatureInWords } from '../../review/wording/signature.ts';
import { folderName } from '../../skill/names.ts';
import type { SourcedSkill } from '../../sources/source.ts';
import { code } from '../../text/markdown.ts';
import { formatBytes } from '../../text/wording.ts';
import { linksOf } from './previews.ts';

/** The words of a change to a project's skills. */
export interface Proposal {
  branch: string;
  title: string;
  /** The commit's. It says exactly what the change is, so two are the same change if this is the same. */
  message: string;
  body: string;
}

export const titlePrefix = 'chore(skill): ';

const mostItems = 100;

export function describeInstall({ bundle, origin }: SourcedSkill, reviews: Review[], folders: string[]): Proposal {
  const [{ name, report, grant, offered, changes, needs, adaptation }, ...others] = reviews as [Review, ...Review[]];
  const { signature, signerChange } = reviews[0]!;
  const findings = report.findings.filter(({ level }) => level !== 'notice');
  return proposal(
    changes ? 'update' : 'add',
    name,
    `From ${origin.source} at ${origin.commit}\ninto ${folders.join(' and ')}, with the digest\n${report.digest}.`,
    [
      list({
        Source: origin.source,
        Ref: origin.ref,
        Commit: origin.commit,
        Digest: report.digest,
        Patch: adaptation?.patch?.file,
        Replaces: changes && (changes.from.commit ?? changes.from.digest),
        Folder: folders.join(', '),
        Signature: signature && signatureInWords(signature),
        'Change of signer': signerChange,
        Verdict: report.verdict,
      }),
      section('What will not work', needs?.unmet.map(code) ?? []),
      section('Skills that it needs', others.map(describeDependency)),
      section('Files brought from outside its folder', adaptation?.brought?.map(code) ?? []),
      section('Capabilities that it gains', named(changes?.capabilities.added ?? [])),
      section('Restrictions that it drops', changes?.lifted.map(code) ?? []),
      section('Capabilities', named(capabilitiesOf(grant))) || '### Capabilities\n\nNone found.',
      section('Acts that it names', named(offered.filter(isAct))),
      section(
        'Findings',
        findings.map(
          ({ level, rule, file, line, message }) => `${level} ${code(`${rule} at ${file}:${line}: ${message}`)}`,
        ),
      ),
      section('Links, which were not copied', linksOf(bundle).map(code)),
      section(
        'Files',
        report.files.map(({ path, size, sha256, executable }) =>
          [code(path), formatBytes(size), ...(executable ? ['executable'] : []), code(sha256.slice(0, 12))].join(', '),
        ),
      ),
    ],
  );
}

function describeDependency({ name, report, grant }: Review): string {
  const rules = new Set(report.findings.flatMap(({ level, rule }) => (level === 'notice' ? [] : rule)));
  return [`${code(name)}: ${report.verdict}`, ...[...rules].map(code), ...named(capabilitiesOf(grant))].join(', ');
}

export function describeRemoval({ name, source, commit, digest, grant }: Outcome, warnings: string[]): Proposal {
  return proposal('remove', name, '', [
    `Removes the skill ${code(name)}.`,
    list({ Source: source, Commit: commit, Digest: digest }),
    section('Warnings', warnings.map(code)),
    section('Capabilities that go with it', named(capabilitiesOf(grant ?? {}))),
  ]);
}

function proposal(verb: string, name: string, details: string, parts: string[]): Proposal {
  const folder = folderName(name);
  const title = `${titlePrefix}${verb} ${folder}`;
  return {
    branch: `skills/${folder.replace(/\.+/g, '-')}`,
    title,
    message: `${title}\n\n${details}`.trim(),
    body: `${parts.filter(Boolean).join('\n\n')}\n`,
  };
}

function list(facts: Record<string, string | undefined>): string {
  return Object.entries(facts)
    .flatMap(([label, value]) => (value ? `- ${label}: ${code(value)}` : []))
    .join('\n');
}

function section(heading: string, items: string[]): string {
  const more = items.length > mostItems ? [`and ${items.length - mostItems} more`] : [];
  const lines = [...items.slice(0, mostItems), ...more].map((item) => `- ${item}`);
  return items.length > 0 ? `### ${heading}\n\n${lines.join('\n')}` : '';
}

function named(capabilities: Capability[]): string[] {
  return capabilities.map((capability) => code(capabilityInWords(capability)));
}
