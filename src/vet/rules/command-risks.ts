import { readOptions } from '../../programs/shell/options.ts';
import { isDynamic, baseName } from '../../programs/shell/word.ts';
import type { CodeUnit } from '../code-unit.ts';
import type { Frame } from '../flow/frame.ts';
import type { CodeRule } from './code.ts';

const wellKnown = new Set(
  `apt apt-get awk aws az base64 bash brew bun bundle bunx cargo cat chmod chown claude codex composer conda cp crontab curl dd deno
  docker dotnet ffmpeg gcloud gem gh git go gradle grep helm java jq kubectl launchctl ln ls make mkdir mv mvn nc node npm npx openssl
  pandoc perl php pip pip3 pipx pnpm poetry powershell psql pwsh pytest python python3 rg rm rsync ruby scp sed sh ssh sudo swift
  systemctl tar terraform unzip uv uvx wget xargs xcodebuild yarn zip zsh`.split(/\s+/),
);

/** Words of a sentence, of another language, or the subcommand of a tool that the sentence has already named. */
const ordinaryWord = new RegExp(
  `^(${`a add also an and annotate apps are auth branch cannot check checkout commits? const create delete deploy disable dispatch
  docs down each enable error expected failed from generate get import init invalid invoke is it list login missing must no not
  note one only or press push rebase remove required result run search show snapshot stash status switch that the this to
  unknown unsafe update use validate var warning when with you (my|your)[-_].* (?=.*\\d)[\\da-f]{7,40}`
    .split(/\s+/)
    .join('|')})$`,
);
const choicesOf = new WeakMap<CodeUnit, Set<string>>();

export function isWellKnown(program: string): boolean {
  return wellKnown.has(program);
}

/** In Markdown, what parses as a command is often a phrase, example output or another language. */
export function isCommand({ unit, language }: Frame, argv: string[]): boolean {
  const path = argv[0] ?? '';
  const program = baseName(path);
  const args = argv.slice(1, 12);
  if (language === 'powershell' && args.length === 0 && !wellKnown.has(program)) return false;
  if (unit.origin === 'script' || unit.origin === 'autorun' || unit.language !== 'shell')
    return /^[\w][\w.+-]{0,63}$/.test(program);
  if (!/^[a-z][a-z\d_+-]{0,40}(\.(\d+|sh|py|[cm]?js))?$/.test(program) || /^[=:(]/.test(args[0] ?? '')) return false;
  if (!wellKnown.has(program) && path === program && (ordinaryWord.test(program) || isChoice(unit, program)))
    return false;
  if (unit.origin === 'fence') return true;
  return (
    args.length > 0 && (wellKnown.has(program) || path.startsWith('./') || args.some((arg) => /^--?[a-z]/.test(arg)))
  );
}

/** A usage line writes `--style solid|dashed|dotted`, which also parses as a pipeline. */
function isChoice(unit: CodeUnit, word: string): boolean {
  if (!choicesOf.has(unit)) {
    const lists = unit.text.match(/(?<=[\w"])(?:\|"?[\w-]{1,40}"?){2,40}|(?<=[\w"])\|"?[\w-]{1,40}["\]]/g);
    choicesOf.set(unit, new Set(lists?.flatMap((list) => list.match(/[\w-]+/g)!)));
  }
  return choicesOf.get(unit)!.has(word);
}

const risks: [CodeRule, string, RegExp][] = [
  ['elevated-command', 'Runs as root', /^(sudo|doas|su|pkexec) /],
  [
    'destructive-command',
    'Cannot be undone',
    /^(git (reset .*--hard|clean -\w*f|push .*(--force|-f)( |$))|mkfs|dd .*of=\/dev\/(?!null)|shred |chmod .*777|terraform destroy|docker system prune)/,
  ],
  [
    'persistence',
    'Sets up a job',
    /^(launchctl (load|bootstrap|submit)|systemctl (?=.*(--user|\/)).*\b(enable|link)|schtasks .*\/create|reg add .*CurrentVersion.?Run|at (now|-f))/i,
  ],
];

const installs =
  /^(?:(?:pip3?|pipx|uv pip|uv tool|npm|pnpm|bun|gem|cargo|go) (?:install|i|add)|(?:yarn|uv|poetry) add|(npx|bunx|uvx|pnpm dlx)) /;

/** Reports what a command line shows by itself. */
export function noteRisks(at: Frame, program: string, args: string[]): void {
  const line = [program, ...args].join(' ').slice(0, 400);
  const { ledger } = at.skill;
  for (const [rule, what, pattern] of risks) if (pattern.test(line)) ledger.finding(at, rule, `${what}: ${line}`);
  const install = installs.exec(line);
  if (!install) return;
  const { operands } = readOptions(
    line.slice(install[0].length).split(' '),
    '-r -e -c -i --requirement --index-url --registry --from --version --prefix',
  );
  const unpinned = operands
    .slice(0, install[1] ? 1 : undefined)
    .filter((name) => /^@?[a-z][^=]*$/i.test(name) && !isDynamic(name) && !/.@v?\d|\.(whl|tgz|txt)$/.test(name));
  if (unpinned.length > 0 && !args.includes('--version'))
    ledger.finding(at, 'unpinned-install', `Installs ${unpinned.join(', ')} without a version`);
}
