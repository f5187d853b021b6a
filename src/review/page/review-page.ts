import { packageVersion } from '../../package.ts';
import { maskFoundSecrets } from '../../text/mask-secrets.ts';
import { groupBy } from '../../text/order.ts';
import { escapeMarkup as escape } from '../../text/printable.ts';
import { formatBytes } from '../../text/wording.ts';
import type { FileRecord, Finding } from '../../vet/report.ts';
import { contentsOf, readableText, reveal, type RevealedLine } from '../../vet/reveal.ts';
import { rules } from '../../vet/rules.ts';
import { everyFile, type Inspection } from '../inspect.ts';
import { inspectionFacts } from '../inspection-facts.ts';
import { needsNotes, unmetHeading } from '../wording/needs.ts';
import { capabilityStatements, nothingMore, sentenceOf, summarise, waiverInWords } from '../wording/statements.ts';
import { pageStyle } from './page-style.ts';

/** How much of the files' text one page holds, so that it can still be attached and opened. */
const mostText = 4 * 1024 ** 2;

type Link = (place: { file: string; line: number }) => string;

/** One HTML file with the review and the text of each skill. It has no script, and loads nothing. */
export async function reviewPage(inspections: readonly Inspection[]): Promise<string> {
  const articles: string[] = [];
  for (const [index, inspection] of inspections.entries())
    articles.push(await article(inspection, `s${index}`, mostText / inspections.length));
  const index = inspections.map(
    ({ name, verdict }, at) => `<li>${badge(verdict)} <a href="#s${at}">${escape(name)}</a></li>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Review of ${escape(inspections.length === 1 ? inspections[0]!.name : `${inspections.length} skills`)}</title>
<style>${pageStyle}</style>
<main>${inspections.length > 1 ? `<nav><ul>${index.join('')}</ul></nav>` : ''}${articles.join('\n')}</main>
<footer>Scanned by Skillmoat ${packageVersion()}. A scan shows what a skill can do, not what it is for: read the text too.</footer>
</html>
`;
}

async function article(inspection: Inspection, id: string, room: number): Promise<string> {
  const { name, verdict, description, capabilities, findings, bundle } = inspection;
  const files = everyFile(inspection.files);
  const anchors = new Map(files.map(({ path }, index) => [path, `${id}f${index}`]));
  const cited = new Set([...findings, ...capabilities].map(({ file, line }) => `${anchors.get(file)}l${line}`));
  const link: Link = ({ file, line }) =>
    `<a href="#${anchors.has(file) ? `${anchors.get(file)}l${line}` : id}"><code>${escape(file)}:${line}</code></a>`;

  const byFile = groupBy(findings, ({ file }) => file);
  const contents = await contentsOf(bundle, () => true);
  const texts = new Map<string, RevealedLine[]>();
  // SKILL.md and the files with findings have the first claim on the room.
  for (const path of new Set(['SKILL.md', ...byFile.keys(), ...anchors.keys()])) {
    const bytes = contents.get(path);
    const text = bytes ? maskFoundSecrets(readableText(bytes)) : '';
    if (text.length > room) continue;
    texts.set(path, reveal(text));
    room -= text.length;
  }

  const facts = inspectionFacts(inspection).map(([label, text]) => `<dt>${label}</dt><dd>${escape(text)}</dd>`);
  const can = capabilityStatements({ capabilities }).map(({ lead, items }) => {
    const rows = items.map(
      ({ text, file = '', line = 1 }) => `<li><code>${escape(text)}</code> <small>${link({ file, line })}</small></li>`,
    );
    return `<dt>${escape(lead)}</dt><dd><ul>${rows.join('')}</ul></dd>`;
  });
  const found = [...groupBy(findings, ({ level, rule }) => `${level} ${rule}`).values()];
  const listed = files.map((file) =>
    fileSection(file, anchors.get(file.path)!, texts.get(file.path), byFile.get(file.path) ?? [], cited),
  );
  return `<article id="${id}">
<h1>${escape(name)} ${badge(verdict)}</h1>${unmetSection(inspection)}<p>${escape(description)}</p>
${summarySection(inspection)}<dl>${facts.join('')}</dl>
${needsSection(inspection)}<h2>Capabilities</h2>${can.length > 0 ? `<dl>${can.join('')}</dl>` : '<p>None that the scan could see.</p>'}
<h2>Findings</h2>${found.map((group) => findingSection(group, link)).join('\n') || '<p>None.</p>'}
<h2>Files</h2>${listed.join('\n')}
</article>`;
}

function unmetSection({ name, needs }: Inspection): string {
  const rows = (needs?.unmet ?? []).map((sentence) => `<li>${prose(sentence)}</li>`);
  if (rows.length === 0) return '';
  return `<section class="finding consent"><h3>${escape(unmetHeading(name))}</h3><ul>${rows.join('')}</ul></section>`;
}

function needsSection(inspection: Inspection): string {
  const rows = needsNotes(inspection).map(([label, text]) => `<dt>${label}</dt><dd>${escape(text)}</dd>`);
  return rows.length > 0 ? `<h2>Needs</h2><dl>${rows.join('')}</dl>` : '';
}

function summarySection(inspection: Inspection): string {
  const statements = summarise(inspection).filter(({ weight }) => weight !== 'minor');
  const rows = statements.map((statement) => {
    const { lead, weight, finding } = statement;
    const rest = sentenceOf(statement).slice(lead.length);
    return `<li class="${finding?.level ?? weight}"><strong>${prose(lead)}</strong>${escape(rest)}</li>`;
  });
  return `<ul class="summary">${rows.join('') || `<li>${nothingMore}</li>`}</ul>`;
}

function findingSection(group: [Finding, ...Finding[]], link: Link): string {
  const { level, rule, waived } = group[0];
  const { title, why, advice } = rules[rule]!;
  const seen = group.map((finding) => `<li>${link(finding)} ${escape(finding.message)}</li>`);
  const waiver = waived ? `<p>${escape(waiverInWords(waived))}</p>` : '';
  return `<section class="finding ${level}"><h3>${badge(level)} ${prose(title)} <small>${rule}</small></h3>
<ul>${seen.join('')}</ul>${waiver}<p><small>${prose(`${why} ${advice}`)}</small></p></section>`;
}

function fileSection(
  file: FileRecord,
  id: string,
  lines: RevealedLine[] | undefined,
  findings: Finding[],
  cited: Set<string>,
): string {
  const { path, size, sha256, executable, type, read, reason } = file;
  const [gravest] = findings.filter(({ level }) => level !== 'notice');
  const about = [formatBytes(size), type, executable && 'executable', read === 'text' ? 'text pass' : read, reason];
  const rows = lines?.map(({ number, parts }) => {
    const level = findings.find(({ line }) => line === number)?.level;
    const attributes = `${cited.has(`${id}l${number}`) ? ` id="${id}l${number}"` : ''}${level ? ` class="${level}"` : ''}`;
    const text = parts.map((part) => (part.hidden ? `<mark>${escape(part.text)}</mark>` : escape(part.text)));
    return `<span data-line="${number}"${attributes}>${text.join('')}</span>`;
  });
  const absent = rows
    ? 'It has no text to show.'
    : 'It is too large for this page. Use `skillmoat inspect SOURCE --file PATH`.';
  return `<details${gravest ? ' open' : ''}><summary><code>${escape(path)}</code> ${gravest ? badge(gravest.level) : ''}
<small>${escape(about.filter(Boolean).join(' · '))}</small></summary><small><code>sha256 ${sha256}</code></small>
${rows?.length ? `<pre>${rows.join('')}</pre>` : `<p id="${id}l1">${prose(absent)}</p>`}</details>`;
}

function badge(level: string): string {
  return `<span class="level ${level}">${level}</span>`;
}

/** Our own wording, in which backticks mark code. */
function prose(text: string): string {
  return escape(text).replace(/`([^`]+)`/g, '<code>$1</code>');
}
