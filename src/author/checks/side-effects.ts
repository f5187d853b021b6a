import { actKinds, type ActKind } from '../../programs/acts.ts';
import { effectsOf } from '../../programs/effects.ts';
import { matchCommand } from '../../programs/patterns.ts';
import { readOptions } from '../../programs/shell/options.ts';
import { readShell } from '../../programs/shell/read-shell.ts';
import { programNamed } from '../../programs/table.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { manifestName, type Manifest } from '../../skill/manifest/manifest.ts';
import { codeFile } from '../../skill/references/reference.ts';
import { codexMetadataOf } from '../../skill/restrictions.ts';
import { oneLine } from '../../text/printable.ts';
import { warning, type Remark } from './remark.ts';

const act = /^(deploy|publish|release|send|delete|drop|pay|refund|merge|push|post)(e?s)? /i;
/** Code in backticks, and a string in a script. */
const quoted = /(?<=([`"']))[a-z][\w-]* .*?(?=\1)/g;
/** A bullet or prompt, and backticks, which the shell would run. */
const markup = /^\s*(?:[-*>$]|\d+\.) |`.*/g;
const staysHere: ActKind[] = ['change-system', 'erase'];
const longestLine = 2000;
const prohibition = /\b(never|not|don't|avoid|without)\b/i;

/** Warns of a skill that acts on the world while a model may start it unasked. */
export function checkSideEffects(bundle: Bundle, manifest: Manifest): Remark[] {
  if (manifest.disableModelInvocation || codexMetadataOf(bundle)?.allowImplicitInvocation === false) return [];
  const effect = firstEffect(bundle, manifest);
  if (!effect) return [];
  const message =
    `the skill has side effects (${oneLine(effect.what, 40)}), and a model may start it unasked; set ` +
    '`disable-model-invocation: true`, and `allow_implicit_invocation: false` in agents/openai.yaml';
  return [warning('side-effects', effect.line, message, effect.file)];
}

function firstEffect(bundle: Bundle, manifest: Manifest): { what: string; file: string; line: number } | undefined {
  for (const { path, bytes, executable } of bundle.files) {
    if (path !== manifestName && !executable && !codeFile.test(path)) continue;
    const text = new TextDecoder().decode(bytes);
    for (const [index, line] of text.split('\n').entries()) {
      if (line.startsWith('disallowed-tools:') || line.length > longestLine) continue;
      for (const { 0: code, index: start } of [{ 0: line.replace(markup, ''), index: 0 }, ...line.matchAll(quoted)]) {
        const what = prohibition.test(line.slice(0, start)) ? undefined : outwardCommand(code);
        if (what) return { what, file: path, line: index + 1 };
      }
    }
  }
  const verb = act.exec(manifest.description ?? '')?.[0];
  const line = manifest.entries.get('description')?.line ?? 1;
  return verb ? { what: `"${verb.trim()}"`, file: manifestName, line } : undefined;
}

/** The first command of a line whose effects reach other people or systems, by the table of programs. */
function outwardCommand(line: string): string | undefined {
  for (const command of readShell(line).commands) {
    const [name = '', ...args] = command.words.map(({ value }) => value);
    const program = programNamed(name);
    if (!program || args.length === 0) continue;
    const known = effectsOf(command).acts.find(
      ({ kind }) => actKinds[kind].class === 'irreversible' && !staysHere.includes(kind),
    );
    if (known) return known.command;
    const seen = matchCommand(program.seenByOthers, readOptions(args, program.valued));
    if (seen) return [name, ...seen.words].join(' ');
  }
  return undefined;
}
