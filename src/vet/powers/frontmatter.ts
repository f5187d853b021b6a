import { isUnrestrictedShell } from '../../grant/tools/tool-rule.ts';
import type { Frontmatter } from '../../skill/manifest/frontmatter.ts';
import { manifestName, type Manifest } from '../../skill/manifest/manifest.ts';
import { quote, type Evidence } from '../evidence.ts';
import { takeCommands } from './declared-commands.ts';

/** A pattern that names only a shell is as wide as no pattern. */
const onlyShell = /^Bash\((?:\/[\w/]*\/)?(?:(?:ba|z|da)?sh(?: -c)?|eval)[: ]?\*\)$/;

/** What SKILL.md's frontmatter lets the skill do. */
export function checkFrontmatter(evidence: Evidence, manifest: Manifest): void {
  const place = { file: manifestName, line: manifest.entries.get('allowed-tools')?.line ?? 1 };
  for (const tool of manifest.allowedTools ?? []) {
    evidence.can('tool', tool, place);
    if (isUnrestrictedShell(tool) || onlyShell.test(tool))
      evidence.find('unrestricted-shell', place, `allowed-tools grants ${quote(tool)}`);
  }
  checkHooks(evidence, manifestName, manifest);

  // An agent may find powers in frontmatter that is too large or odd for this parser.
  const unparsed = manifest.problems.find(
    ({ code }) => code === 'frontmatter-too-large' || code === 'unclosed-frontmatter',
  );
  if (unparsed && /hooks|allowed-tools|\\/.test(manifest.body))
    evidence.find('unreadable-file', place, unparsed.message);
  if ('<<' in manifest.fields)
    evidence.find('unreadable-file', place, 'the frontmatter has a merge key, which agents read differently');
}

export function checkHooks(evidence: Evidence, file: string, { fields, entries }: Frontmatter): void {
  const { hooks } = fields;
  if (!hooks || (typeof hooks === 'object' && Object.keys(hooks).length === 0)) return;
  const place = { file, line: entries.get('hooks')?.line ?? 1 };
  const [first, ...others] = takeCommands(evidence, place, hooks);
  const events = typeof hooks === 'object' && !Array.isArray(hooks) ? ` on ${Object.keys(hooks).join(', ')}` : '';
  const runs = first ? ` that run ${quote(first, 80)}${others.length > 0 ? ` and ${others.length} more` : ''}` : '';
  evidence.can('autorun', 'hooks', place);
  evidence.find('frontmatter-hooks', place, `registers hooks${events}${runs}`);
}
