import type { ProgramAct } from './acts.ts';
import type { Effects } from './program.ts';
import { baseName } from './shell/word.ts';
import { programNamed } from './table.ts';

const beforeCommand = /^(--|-c|--command)$/;
const namesSubcommand = /(^| )-*[a-z]/;
/** No runner takes more words of its own. */
const furthestStart = 24;

/**
 * The acts of a known program that another is told to start, where the table has no wrapper for that one:
 * `aws-vault exec prod -- terraform destroy`, `retry 3 helm uninstall api`, `docker run hashicorp/terraform destroy`.
 */
export function actsHandedOn(
  argv: string[],
  { guessed, starts }: Effects,
  actsOf: (argv: string[]) => ProgramAct[],
): ProgramAct[] {
  if (starts) return hasActs(starts[0]!) ? actsOf(starts).filter(hasOwnSubcommand) : [];
  if (!guessed) return [];
  const isUnknown = !programNamed(baseName(argv[0]!));
  for (let at = 1; at < Math.min(argv.length, furthestStart); at++) {
    const isMarked = beforeCommand.test(argv[at - 1]!);
    if (!(isMarked || isUnknown) || !hasActs(argv[at]!)) continue;
    const acts = actsOf(argv.slice(at)).filter((act) => isMarked || hasOwnSubcommand(act));
    if (acts.length > 0) return acts;
  }
  return [];
}

function hasActs(word: string): boolean {
  return programNamed(baseName(word))?.acts !== undefined;
}

/** Some programs act whatever follows them. Unless it is marked as a command, such a name may be a mere word: `asdf install ansible 9`. */
function hasOwnSubcommand({ kind, command }: ProgramAct): boolean {
  const [name = '', subcommand] = command.split(' ');
  const patterns = programNamed(name)?.acts?.[kind]?.split(', ') ?? [];
  return subcommand !== undefined && patterns.every((pattern) => namesSubcommand.test(pattern));
}
