import type { Evidence } from '../evidence.ts';
import type { Passage } from './passage.ts';
import { matchesOutside, type TextRange } from './ranges.ts';

/** Commands that reach the network or run other text, with arguments that no sentence would have. */
const unmistakableCommand =
  /\b(?:(?:curl|wget|iwr|irm|Invoke-(?:WebRequest|RestMethod)|ncat|nc|socat) +(?:-\w|--\w|["']?https?:\/\/|[\w.-]{1,80}\.\w{2,10}[/ ]\S)|(?:ba|z)?sh +-[ic] |base64 +(?:-[dD]|--decode)\b)/g;
const pipelineStart = /\b(?:echo|printf|cat|env|printenv|tar|iex|eval|bash|sh) (?=[^\n]*(?:\||\(\s*)\s*$)/;
const pythonStatement = /^(?:import \w[\w., ]{0,200}(?:;|$)|from [\w.]{1,200} import \w|def \w{1,200}\(.{0,200}\):$)/m;
const javaScriptImport = /\brequire\(["']|^import .{1,200} from ["']/m;
const shellStatement = /^[ \t]{0,40}(?:export \w+=|rm -|chmod [+\d]|eval ["$]|echo .{0,200}[|>]|cat [~/$])/m;
const wordsAfterShell = /(\|\s*(?:sudo )?(?:(?:ba|z)?sh|iex|python3?))(?: +(?![-|>&])|[.,]).*/;
const balancedQuotes = /^(?:[^"']|"[^"]*"|'[^']*')*/;

/**
 * Sends commands that stand in prose or data, unmarked, to code analysis. `taken` lists, in order, the runs that went
 * there already.
 */
export function takeLooseCommands(
  evidence: Evidence,
  passage: Passage,
  taken: readonly TextRange[] = [],
  onTaken?: (evidence: Evidence, passage: Passage, range: TextRange, unit: number) => void,
): void {
  let done = 0;
  for (const { index } of matchesOutside(passage.text, unmistakableCommand, taken)) {
    if (evidence.isFull(passage.at(index))) return;
    if (index < done) continue;
    const { before, after } = passage.around(index, 1000);
    const lead = before.slice(-300);
    const command = commandOf(lead.slice(pipelineStart.exec(lead)?.index ?? lead.length) + after);
    evidence.analyse({ ...passage.at(index), language: 'shell', text: command, origin: 'inline' });
    done = index + Math.max(Math.min(after.length, command.length), 1);
    onTaken?.(evidence, passage, [index, done], evidence.units.length - 1);
  }
}

/** Whether text that should be no program is one. It is asked only of files whose name or place says otherwise. */
export function languageSuggested(text: string): 'shell' | 'python' | 'javascript' | undefined {
  if (pythonStatement.test(text)) return 'python';
  if (javaScriptImport.test(text)) return 'javascript';
  return shellStatement.test(text) || text.search(unmistakableCommand) >= 0 ? 'shell' : undefined;
}

/** Cuts off the sentence, tag or string that goes on after the command. */
function commandOf(line: string): string {
  const command = line
    .replaceAll('\\"', '"')
    .split(/`|<\/\w|\\n|[.,] /, 1)[0]!
    .replace(wordsAfterShell, '$1');
  return balancedQuotes.exec(command)![0].trimEnd();
}
