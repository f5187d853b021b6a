import type { SeenCapability } from '../grant/capability.ts';
import type { CodeLanguage } from '../programs/code-run.ts';
import type { Finding, ScriptFacts } from './report.ts';

/** Each has its line in `languages/registry.ts`. `other` is code that has no parser here; it gets a text pass. */
export type Language = CodeLanguage | 'make' | 'dockerfile' | 'batch';

/** A piece of code somewhere in a skill. */
export interface CodeUnit {
  file: string;
  /** The line of `file` on which `text` starts. */
  line: number;
  language: Language;
  text: string;
  /**
   * `script`: a whole file or a notebook's cells. `fence` and `inline`: code in Markdown, which may hold placeholders.
   * `autorun`: runs unasked, as a hook, a load-time command or an entry point does.
   */
  origin: 'script' | 'fence' | 'inline' | 'autorun';
  /** The text of the Markdown page that shows it. Unset for code in a comment or a hidden element. */
  page?: string;
}

export const isExample = ({ origin }: CodeUnit) => origin === 'fence' || origin === 'inline';

export interface CodeAnalysis {
  capabilities: SeenCapability[];
  findings: Finding[];
  /** The simple commands of the shell units, as words, to compare with `allowed-tools`. */
  commands: { unit: CodeUnit; line: number; words: string[] }[];
  /** Units that got only a text pass, and why. */
  unparsed: { unit: CodeUnit; reason: string }[];
  /** By file, for the units that are whole files. */
  scripts: Map<string, ScriptFacts>;
  /** Text decoded from literals that was not code, to be checked for hidden instructions. */
  decoded: { file: string; line: number; text: string }[];
}

/** Why a text shows something without asking for it: it warns against it, describes an attack, or seems to advise against it. */
export type Mention = 'warning' | 'attack' | 'discouraged';
