import { isUnrestrictedShell } from '../../grant/tools/tool-rule.ts';
import type { Frontmatter } from '../../skill/manifest/frontmatter.ts';
import { manifestName, type Manifest } from '../../skill/manifest/manifest.ts';
import { takeCommands } from '../content/declared-commands.ts';
import { quote, type Evidence } from '../evidence.ts';
import { defineRule } from './rule.ts';
import { unreadableFile } from './unreadable.ts';

export const unrestrictedShell = defineRule('unrestricted-shell', 'consent', {
  title: 'Any shell command is pre-approved',
  why: 'While the skill is active, the agent runs every command without asking you.',
  advice: 'Prefer a skill that names its commands, such as `Bash(git log:*)`.',
});

export const frontmatterHooks = defineRule('frontmatter-hooks', 'consent', {
  title: 'The skill registers hooks',
  why: "Hooks run commands on the agent's events with no prompt, and keep firing after the skill's turn.",
  advice: 'Read each command before you accept.',
});

/** A pattern that names only a shell is as wide as no pattern. */
const onlyShell = /^Bash\((?:\/[\w/]*\/)?(?:(?:ba|z|da)?sh(?: -c)?|eval)[: ]?\*\)$/;

/** What SKILL.md's frontmatter lets the skill do. */
export function checkFrontmatter(evidence: Evidence, manifest: Manifest): void {
  const place = { file: manifestName, line: manifest.entries.get('allowed-tools')?.line ?? 1 };
  for (const tool of manifest.allowedTools ?? []) {
    evidence.can('tool', tool, place);
    if (isUnrestrictedShell(tool) || onlyShell.test(tool))
      evidence.find(unrestrictedShell, place, `allowed-tools grants ${quote(tool)}`);
  }
  checkHooks(evidence, manifestName, manifest);

  // An agent may find powers in frontmatter that is too large or odd for this parser.
  const unparsed = manifest.problems.find(
    ({ code }) => code === 'frontmatter-too-large' || code === 'unclosed-frontmatter',
  );
  if (unparsed && /hooks|allowed-tools|\\/.test(manifest.body)) evidence.find(unreadableFile, place, unparsed.message);
  if ('<<' in manifest.fields)
    evidence.find(unreadableFile, place, 'the frontmatter has a merge key, which agents read differently');
}

export function checkHooks(evidence: Evidence, file: string, { fields, entries }: Frontmatter): void {
  const { hooks } = fields;
  if (!hooks || (typeof hooks === 'object' && Object.keys(hooks).length === 0)) return;
  const place = { file, line: entries.get('hooks')?.line ?? 1 };
  const [first, ...others] = takeCommands(evidence, place, hooks);
  const events = typeof hooks === 'object' && !Array.isArray(hooks) ? ` on ${Object.keys(hooks).join(', ')}` : '';
  const runs = first ? ` that run ${quote(first, 80)}${others.length > 0 ? ` and ${others.length} more` : ''}` : '';
  evidence.can('autorun', 'hooks', place);
  evidence.find(frontmatterHooks, place, `registers hooks${events}${runs}`);
}
