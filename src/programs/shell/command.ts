/** Everything that a shell text would run. */
export interface Script {
  /** In the order that they start: a substitution comes before its command, a wrapper before what it wraps. */
  commands: Command[];
  /** Expansions outside any command, as in `[[ -n $TOKEN ]]` or `case $MODE in`. */
  expansions: (Expansion & { line: number })[];
  /** What could not be understood. Unless this is empty, the text may run more than `commands` shows. */
  unknown: Unknown[];
}

export interface Unknown {
  /** `dynamic`: the program or the code is only known at run time. `limit`: too deep or too large to follow. */
  kind: 'syntax' | 'dynamic' | 'limit';
  line: number;
  /** Such as "the program is chosen at run time". It never quotes more than a token of the text. */
  reason: string;
}

/** One simple command. */
export interface Command {
  /** The program and its arguments. Empty for a bare assignment or redirection, and for the variable of a `for` loop. */
  words: Word[];
  /** Counted from 1. */
  line: number;
  /** `A=1` before the program, and the arguments of `export`, `local`, `env` and the like. */
  assignments: Assignment[];
  /** Its own, and those of the groups and wrappers around it. */
  redirects: Redirect[];
  /** The commands whose output is piped into it. */
  input: Command[];
  /** Where `cd` has led, relative to the starting folder or absolute; empty if nowhere. It may hold a hole. */
  folder: string;
  /** It only starts other commands, which follow it in the list: `sudo`, `env A=1`, `bash -c '...'`. */
  wraps: boolean;
  /** Its output goes into a pipe or a substitution. */
  captured?: boolean;
  /** The command that starts it: a wrapper, or `find`. */
  via?: Command;
  /** The function whose body holds it. */
  inFunction?: string;
  /** The words of the PowerShell cmdlet that it stands for. */
  spelling?: string[];
}

/** Another shell's code as POSIX shell that does the same, and why that may not be all that it does. */
export interface Translation {
  shell: string;
  unclear: string[];
}

/** In a translation, it is set before a command to the words of the original. */
export const spellingVariable = 'ps_spelling';

export interface Word {
  /** As written. */
  text: string;
  /**
   * Without quotes, with constants folded and `$HOME` as `~`. Each expansion is one {@link hole}, so the known parts
   * of `https://example.com/$id` can still be read. Globs stay as written.
   */
  value: string;
  /** Whether `value` holds a hole. */
  dynamic: boolean;
  /** One for each hole, in order. */
  expansions: Expansion[];
}

export type Expansion =
  /** `altered` by a slice, pattern or index. `operands` are the words inside, such as the default of `${A:-x}`. */
  | { kind: 'variable'; name: string; quoted: boolean; altered: boolean; operands: Word[] }
  /** `$(...)` is the `output` of its commands; `<(...)` is a `file` that holds it. */
  | { kind: 'output' | 'file'; commands: Command[] }
  /** A number, or what a wrapper such as `xargs` fills in from its input. */
  | { kind: 'number' | 'input' };

export interface Assignment {
  name: string;
  /** One word, or the items of an array or a `for` loop. */
  values: Word[];
  append?: boolean;
  loop?: boolean;
}

export interface Redirect {
  /** `text` is a here-document or here-string. Copies of descriptors, such as `2>&1`, are left out. */
  kind: 'read' | 'write' | 'text';
  /** The path, or the text. */
  word: Word;
  /** The line on which the path or text starts. */
  line: number;
  append?: boolean;
  /** 0 is standard input, 1 standard output. */
  descriptor: number;
}
