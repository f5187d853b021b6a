import { type Argument, itemsOf, runTimeValue } from './argument.ts';

/** A cmdlet's arguments by parameter. Positional ones take the first names that are free. */
export interface Bound {
  get: (...names: string[]) => Argument | undefined;
  has: (name: string) => boolean;
  /** `-Path` or `-LiteralPath`, else the files that are piped in. */
  paths: Argument[];
  all: Argument[];
  input: Argument | undefined;
}

/** The switches of cmd.exe's commands, whose names are aliases here. */
export const cmdSwitch = /^\/[a-z]$/i;
const switches = 'recurse force append raw leaf assemblyname'.split(' ');
const commonParameters = 'erroraction ea warningaction wa errorvariable ev outvariable ov pipelinevariable'.split(' ');
const parameterAliases: Record<string, string> = {
  lp: 'literalpath',
  pspath: 'literalpath',
  rf: 'recurse',
  s: 'recurse',
};

/** The full name of a parameter of a cmdlet that `takes` these, from its alias or its start, in lower case. */
export function parameterName(takes: string, written: string): string {
  const valued = valuedAmong(takes);
  const start = Object.hasOwn(parameterAliases, written) ? parameterAliases[written]! : written;
  return valued.includes(start) ? start : ([...switches, ...valued].find((each) => each.startsWith(start)) ?? start);
}

const valuedAmong = (takes: string) => [...takes.split(/[\s|]+/).filter(Boolean), ...commonParameters];

/** A name may be cut short. One that is not known is taken for a switch, so that no path is lost as its value. */
export function bindArguments(takes: string, args: Argument[], input: Argument | undefined): Bound {
  const positional = takes.split('|')[0]!.split(/\s+/).filter(Boolean);
  const valued = valuedAmong(takes);
  const named = new Map<string, Argument>();
  const loose: Argument[] = [];
  for (let index = 0; index < args.length; index++) {
    const argument = args[index]!;
    const isCmdSwitch = positional[0] === 'path' && cmdSwitch.test(argument.text ?? '');
    const written = (
      isCmdSwitch ? argument.text!.slice(1) : /^-([a-z]\w*):?$/i.exec(argument.text ?? '')?.[1]
    )?.toLowerCase();
    if (written === undefined) {
      loose.push(argument);
      continue;
    }
    const name = parameterName(takes, written);
    const takesValue = !isCmdSwitch && (argument.text!.endsWith(':') || valued.includes(name));
    named.set(name, (takesValue && args[++index]) || runTimeValue);
  }
  const free = positional.filter((name) => !named.has(name) && !(name === 'path' && namesPath(named)));
  // PowerShell would refuse more, but on Linux and macOS `rm a b` is a program.
  const extra = free[0] === 'path' ? loose.splice(1, Math.max(loose.length - free.length, 0)) : [];
  free.forEach((name, index) => loose[index] && named.set(name, loose[index]));
  const get = (...names: string[]) => names.map((name) => named.get(name)).find(Boolean);
  const paths = itemsOf([get('path', 'literalpath'), ...extra]);
  return {
    get,
    has: (name) => named.has(name),
    paths: paths.length > 0 ? paths.flatMap((path) => path.paths ?? path) : (input?.paths ?? []),
    all: [...positional.flatMap((name) => named.get(name) ?? []), ...loose.slice(free.length)],
    input,
  };
}

const namesPath = (named: Map<string, Argument>) => named.has('literalpath') || named.has('filepath');
