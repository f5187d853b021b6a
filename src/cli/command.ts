import type { Context } from '../settings/context.ts';

export interface Option {
  /** A `list` takes the words up to the next flag, and may be repeated. A `repeated` one takes one word each time. */
  type: 'switch' | 'text' | 'number' | 'list' | 'repeated';
  short?: string;
  /** What stands for its value in help, such as `NAME`. */
  value?: string;
  choices?: readonly string[];
  help: string;
}

export type Options = Record<string, Option>;

type Value<O extends Option> = O['type'] extends 'switch'
  ? boolean
  : O['type'] extends 'list' | 'repeated'
    ? string[]
    : O['type'] extends 'number'
      ? number | undefined
      : (O['choices'] extends readonly (infer Choice)[] ? Choice : string) | undefined;

/** Keys are in camel case: the option `dryRun` is typed `--dry-run`. */
export type Flags<O extends Options> = { [Key in keyof O]: Value<O[Key]> } & { yes: boolean };

export interface Invocation<O extends Options = Options> {
  context: Context;
  args: string[];
  flags: Flags<O>;
  /** Whether a person can be asked: input and messages are on a terminal, and `--json` is off. */
  interactive: boolean;
}

/** Arguments in, data out. With `--json` the data is printed as JSON; otherwise `view` words it. */
export interface CliCommand<O extends Options = Options, Data = unknown> {
  /** The arguments, for help: `SOURCE`, `[NAME...]`. */
  usage?: string;
  /** One line. A top-level command's comes from the command table. */
  summary?: string;
  /** More for `--help` and the reference. */
  details?: string;
  /** The fewest and the most arguments, where `usage` does not show them. */
  arity?: [least: number, most: number];
  /** After this many arguments, the rest are passed on untouched, flags included. */
  passThroughAfter?: number;
  options?: O;
  run(invocation: Invocation<O>): Data | Promise<Data>;
  /** Text for standard output. Control characters in it are escaped as it is printed. */
  view?(data: Data, invocation: Invocation<O>): string | undefined;
  /** What `--json` prints, where that is not the data itself. `undefined` prints nothing. */
  json?(data: Data, invocation: Invocation<O>): unknown;
  /** What `--json` prints when the command fails, where scripts expect something. */
  jsonFailure?(message: string): unknown;
  /** Runs once the result is printed, for an offer that should not come before it. */
  after?(data: Data, invocation: Invocation<O>): Promise<void>;
  exitCode?(data: Data, invocation: Invocation<O>): number;
}

export interface CommandGroup {
  subcommands: Record<string, CliCommand>;
  /** The subcommand that runs when none is named. */
  fallback?: string;
}

/** Checks a command's parts against each other. Each file in `commands/` exports one, or a group, as `command`. */
export function defineCommand<const O extends Options, Data>(command: CliCommand<O, Data>): CliCommand {
  return command as CliCommand;
}
