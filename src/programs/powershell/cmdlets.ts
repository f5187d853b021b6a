import {
  type Argument,
  constantArgument,
  environmentName,
  itemsOf,
  madeOf,
  pathJoined,
  runTimeValue,
  shellLine,
} from './argument.ts';
import { bindArguments, type Bound } from './parameters.ts';

/** What a cmdlet does, in the commands of the table of programs, and what it gives. */
export interface Equivalent {
  shell?: string;
  value?: Argument;
  /** The files that it passes down a pipe. */
  paths?: Argument[];
  /** It runs this PowerShell, or this program with its arguments. */
  evaluates?: Argument;
  starts?: Argument[];
  /** Why it cannot be followed. */
  unclear?: string;
}

/** What the scanner, which follows values rather than lines, has to do for a cmdlet. */
export type CmdletRole =
  | 'read'
  | 'list'
  | 'write'
  | 'remove'
  | 'copy'
  | 'set-property'
  | 'unpack'
  | 'pack'
  | 'request'
  | 'join-paths'
  | 'resolve-path'
  | 'temporary-file'
  | 'print'
  | 'discard'
  | 'evaluate'
  | 'start'
  | 'alias';

interface Cmdlet {
  /** Without one, what it gives is made of its arguments and its input. */
  role?: CmdletRole;
  /** Parameters that take a value: those that need no name in their order, then `|` and the others. */
  takes?: string;
  as: (bound: Bound) => Equivalent | string;
}

const environmentDrive = /^env:[\\/]?(.*)/i;
const registryDrive = /^(hk(cu|lm)|registry:):/i;

const recursive = ({ has }: Bound) => has('recurse') && '-r';
const below = (path: Argument) => pathJoined([path, runTimeValue]);
const passesOn = ({ input, all }: Bound): Equivalent => ({
  shell: input ? 'cat' : shellLine(':', all),
  paths: input?.paths,
});

/** The `env:` drive and the registry are reached by the cmdlets for files. */
const onDrive =
  (environment: string, registry: string, file: Cmdlet['as']): Cmdlet['as'] =>
  (bound) => {
    const path = bound.paths[0]?.text ?? '';
    const variable = environmentDrive.exec(path)?.[1];
    if (registryDrive.test(path)) return shellLine(registry, bound.paths);
    if (variable === undefined) return file(bound);
    const name = /^\w+$/.test(variable) && environmentName(variable);
    if (environment !== 'export') return shellLine(environment, name);
    return name ? `export ${name}=${(bound.get('value') ?? runTimeValue).shell}` : { unclear: 'it sets a variable' };
  };
const reading = (file: Cmdlet['as']) => onDrive('printenv', 'reg query', file);
const writing = (file: Cmdlet['as']) => onDrive('export', 'reg add', file);

const saving = (appends: boolean) =>
  writing((bound) => {
    const { get, has, input } = bound;
    const paths = itemsOf([get('path', 'literalpath', 'filepath')]);
    const content = get('value', 'inputobject');
    const source = input && !content ? 'cat' : shellLine('echo', content);
    return shellLine(source, ...paths.flatMap((path) => [appends || has('append') ? '>>' : '>', path]));
  });

const transferring = (program: string): Cmdlet => ({
  role: 'copy',
  takes: 'path destination | literalpath filter include exclude',
  as: (bound) => shellLine(program, recursive(bound), '--', bound.paths, bound.get('destination') ?? "'.'"),
});

const inspecting: Cmdlet = {
  takes: 'path | literalpath pathtype algorithm name filter include exclude',
  as: reading(({ paths }) => ({ shell: shellLine('stat --', paths), paths })),
};
const printing: Cmdlet['as'] = ({ all, input }) => (input ? 'cat' : shellLine('echo', all));
const redefining = () => ({ unclear: 'it changes what a name stands for' });

const option = (flag: string, value: Argument | undefined) => value && `${flag} ${value.shell}`;

/** By lower-case name and alias. */
const cmdlets: Record<string, Cmdlet> = {
  'get-content gc cat type import-csv ipcsv import-clixml import-powershelldatafile format-hex': {
    role: 'read',
    takes:
      'path | literalpath totalcount head first tail last encoding readcount delimiter filter include exclude stream',
    as: reading(({ paths }) => shellLine('cat --', paths)),
  },
  'get-childitem gci dir ls': {
    role: 'list',
    takes: 'path filter | literalpath include exclude depth attributes',
    as: reading(({ paths, get }) => ({
      shell: shellLine('ls --', paths),
      paths: (paths.length > 0 ? paths : [constantArgument('.')]).map((path) =>
        get('filter', 'include') ? below(path) : pathJoined([path, constantArgument('*')]),
      ),
    })),
  },
  'get-item gi': { ...inspecting, role: 'list' },
  'test-path': { ...inspecting, role: 'discard' },
  'get-itemproperty gp get-acl get-filehash': inspecting,
  'select-string sls': {
    takes: 'pattern path | literalpath context encoding include exclude inputobject',
    as: ({ get, paths }) =>
      paths.length > 0 ? shellLine('grep', option('-e', get('pattern') ?? runTimeValue), '--', paths) : 'cat',
  },
  'set-content out-file export-csv epcsv export-clixml tee-object tee clear-content clc set-item si': {
    role: 'write',
    takes: 'path value | literalpath filepath inputobject encoding width delimiter variable',
    as: saving(false),
  },
  'add-content ac': { role: 'write', takes: 'path value | literalpath encoding', as: saving(true) },
  'new-item ni mkdir md': {
    role: 'write',
    takes: 'path | name itemtype type value target',
    as: writing(({ get, has, paths }) => {
      const name = get('name');
      const made = name
        ? (paths.length > 0 ? paths : [constantArgument('.')]).map((path) => pathJoined([path, name]))
        : paths;
      const type = get('itemtype', 'type')?.text ?? '';
      if (/^[sjh]/i.test(type)) return shellLine('ln -s --', get('target', 'value'), made);
      const empties = has('force') && (/^f/i.test(type) || get('value'));
      return shellLine(empties ? 'truncate --' : /^f/i.test(type) ? 'touch --' : 'mkdir --', made);
    }),
  },
  'remove-item ri rm del erase rd rmdir remove-itemproperty rp': {
    role: 'remove',
    takes: 'path | literalpath filter include exclude name',
    as: onDrive('unset', 'reg delete', (bound) => shellLine('rm', recursive(bound), '--', bound.paths)),
  },
  'copy-item cpi cp copy': transferring('cp'),
  'move-item mi mv move': transferring('mv'),
  'rename-item rni ren': {
    takes: 'path newname | literalpath',
    as({ paths: [path = runTimeValue], get }) {
      return shellLine('mv --', path, pathJoined([path, constantArgument('..'), get('newname') ?? runTimeValue]));
    },
  },
  'set-itemproperty sp new-itemproperty set-acl unblock-file': {
    role: 'set-property',
    takes: 'path name value | literalpath propertytype type aclobject',
    as: writing(({ paths }) => shellLine('touch --', paths)),
  },
  'expand-archive': {
    role: 'unpack',
    takes: 'path destinationpath | literalpath',
    as: ({ paths, get }) => shellLine('unzip', paths, option('-d', get('destinationpath'))),
  },
  'compress-archive': {
    role: 'pack',
    takes: 'path destinationpath | literalpath compressionlevel',
    as: ({ paths, get }) => shellLine('zip', get('destinationpath') ?? runTimeValue, paths),
  },
  'invoke-webrequest iwr invoke-restmethod irm start-bitstransfer': {
    role: 'request',
    takes: `uri destination | source method body infile outfile headers form proxy contenttype useragent timeoutsec token
      credential authentication websession sessionvariable maximumredirection custommethod`,
    as: ({ get, input }) =>
      shellLine(
        'curl',
        option('-X', upperCase(get('method', 'custommethod'))),
        option('--data-raw', get('body', 'form')),
        input && '--data-binary @-',
        option('-T', get('infile')),
        option('-o', get('outfile', 'destination')),
        option('-H', get('headers', 'token')),
        option('-x', get('proxy')),
        get('uri', 'source') ?? runTimeValue,
      ),
  },
  'test-netconnection tnc test-connection': {
    takes: 'computername | targetname port count',
    as: ({ get }) => shellLine('ping', get('computername', 'targetname')),
  },
  'resolve-dnsname': { takes: 'name type | server', as: ({ get }) => shellLine('nslookup', get('name')) },

  'set-location sl cd chdir push-location pushd': {
    takes: 'path | literalpath stackname',
    as: ({ paths }) => shellLine('cd', paths.slice(0, 1)),
  },
  'pop-location popd': { as: () => 'popd' },
  'get-location gl pwd': { as: () => ({ value: { shell: '"$PWD"' } }) },
  'join-path': {
    role: 'join-paths',
    takes: 'path childpath additionalchildpath',
    as: ({ all }) => ({ value: pathJoined(all) }),
  },
  'resolve-path rvpa convert-path cvpa': {
    role: 'resolve-path',
    takes: 'path | literalpath',
    as: ({ paths }) => ({ value: paths.length === 1 ? paths[0] : madeOf(paths) }),
  },
  'split-path': {
    takes: 'path | literalpath',
    as: ({ paths: [path = runTimeValue], has }) => ({
      value: has('leaf') ? madeOf([path]) : pathJoined([path, constantArgument('..')]),
    }),
  },
  'new-temporaryfile': { role: 'temporary-file', as: () => ({ value: below(constantArgument('/tmp')) }) },

  'write-output write echo': { role: 'print', as: printing },
  'write-host write-error write-warning write-verbose write-information': { role: 'discard', as: printing },
  'invoke-expression iex': {
    role: 'evaluate',
    takes: 'command',
    as: ({ get, input }) => ({ evaluates: get('command') ?? input }),
  },
  'invoke-command icm start-job sajb start-threadjob measure-command': {
    takes: 'scriptblock | computername hostname session filepath argumentlist name',
    as({ get }) {
      const [host, file] = [get('computername', 'hostname', 'session'), get('filepath')];
      return host ? shellLine('ssh', host, 'pwsh') : file ? { starts: [file] } : ':';
    },
  },
  'start-process saps start invoke-item ii': {
    role: 'start',
    takes: `filepath argumentlist | args path literalpath verb workingdirectory windowstyle redirectstandardoutput
      redirectstandarderror redirectstandardinput`,
    as({ get }) {
      const program = get('filepath', 'path', 'literalpath') ?? runTimeValue;
      const args = itemsOf([get('argumentlist', 'args')]).flatMap(
        (each) => each.text?.match(commandLineWord)?.map((word) => constantArgument(word.replaceAll('"', ''))) ?? each,
      );
      const isElevated = /^runas$/i.test(get('verb')?.text ?? '');
      const opener = program.text?.includes('://') ? 'open' : isElevated && 'sudo';
      return {
        starts: [...(opener ? [constantArgument(opener)] : []), program, ...args],
        shell: shellLine(
          option('<', get('redirectstandardinput')),
          option('>', get('redirectstandardoutput')),
          option('2>', get('redirectstandarderror')),
        ),
        unclear: get('workingdirectory') && args.length > 0 ? 'it starts a program in another folder' : undefined,
      };
    },
  },
  'import-module ipmo': {
    takes: 'name',
    as: ({ get }) => (/^[\w.]+(?<!\.ps\w+)$/.test(get('name')?.text ?? '') ? ':' : { starts: itemsOf([get('name')]) }),
  },
  'stop-process spps': { as: ({ all }) => shellLine('kill', all) },
  'get-process gps ps': { as: () => 'ps' },
  'set-alias sal new-alias nal': { role: 'alias', as: redefining },
  'set-variable sv set new-variable nv new-psdrive ndr': { as: redefining },
  'add-type': { as: ({ has }) => (has('assemblyname') ? ':' : { unclear: 'it compiles and runs other code' }) },

  'measure-object measure out-null get-command gcm': { role: 'discard', as: passesOn },
  [`select-object select where-object where ? foreach-object foreach % sort-object sort group-object group
    compare-object compare format-table ft format-list fl format-wide out-string out-host get-unique
    convertto-json convertfrom-json convertto-csv convertfrom-csv convertfrom-stringdata get-member gm join-string
    get-date get-help get-module get-random get-variable gv get-service get-culture new-guid new-timespan
    start-sleep sleep set-strictmode write-progress write-debug clear-host cls default`]: { as: passesOn },
};

const commandLineWord = /(?:[^\s"]|"[^"]*")+/g;
const upperCase = (value: Argument | undefined) => (value?.text ? constantArgument(value.text.toUpperCase()) : value);

const byName = new Map(
  Object.entries(cmdlets).flatMap(([names, cmdlet]) => names.split(/\s+/).map((name) => [name, cmdlet] as const)),
);

/** In Windows PowerShell 5.1 these two are Invoke-WebRequest, and in later ones programs. */
const webAlias = /^(curl|wget)$/;
const webParameter = /^-(uri|outfile|infile|method|body|headers|usebasicparsing)$/i;

/** `undefined` for a program, and for a cmdlet that only the table of programs knows. */
export function cmdletNamed(name: string, args: readonly { text?: string }[]): Cmdlet | undefined {
  const isWebRequest = webAlias.test(name) && args.some(({ text = '' }) => webParameter.test(text));
  return byName.get(isWebRequest ? 'iwr' : name);
}

export function equivalentOf(name: string, args: Argument[], input: Argument | undefined): Equivalent | undefined {
  const cmdlet = cmdletNamed(name, args);
  const found = cmdlet?.as(bindArguments(cmdlet.takes ?? '', args, input));
  return typeof found === 'string' ? { shell: found } : found;
}
