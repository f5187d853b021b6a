import { cmdletNamed, type CmdletRole } from '../../../programs/powershell/cmdlets.ts';
import { cmdSwitch, parameterName } from '../../../programs/powershell/parameters.ts';
import { hole, isDynamic } from '../../../programs/shell/word.ts';
import { programNamed } from '../../../programs/table.ts';
import * as act from '../../flow/actions.ts';
import { callApi } from '../../flow/call-api.ts';
import { readEnvironment, readVariable } from '../../flow/environment.ts';
import { readPath, writePath } from '../../flow/files.ts';
import type { Action, Frame } from '../../flow/frame.ts';
import { apiValue } from '../../flow/members.ts';
import { runCode } from '../../flow/run-code.ts';
import { runProgram } from '../../flow/run-command.ts';
import type { VariableScope } from '../../flow/scope.ts';
import { allOf, type Arguments, blurAll, itemOf, unknown, type Value } from '../../flow/value.ts';
import { elevatedCommand } from '../../rules/command-risks.ts';
import { persistence } from '../../rules/writes.ts';

const switches =
  /^(force|recurse|raw|append|usebasicparsing|useb|nonewline|wait|passthru|compress|nonewwindow|asplaintext|verbose)$/;
const cmdletName = /^([a-z]+-[a-z]\w+|%|\?|foreach|where|select|sort|default|describe|context|it|should|mock)$/;
const hyphenatedProgram = /^(docker|apt|redis|pip|ssh|pre)-/;
const runKey = /CurrentVersion\\Run/i;
const pathOf = (args: Arguments) => act.textAt(args, 0, 'path', 'literalpath', 'filepath');
const withPath =
  (action: Action): Action =>
  (at, args) =>
    action(at, { ...args, values: [{ text: pathOf(args) }, ...args.values.slice(args.named?.has('path') ? 0 : 1)] });

const sends: Action = (at, args) => {
  const upload = args.named?.get('infile');
  const values = [...args.values, ...(upload ? [{ text: readPath(at, upload.text) }] : [])];
  const { text } = act.requests()(at, {
    ...args,
    values,
    named: args.named?.has('source') ? new Map([['url', args.named.get('source')!]]) : args.named,
  });
  const saved = act.argument(args, -1, 'outfile', 'destination');
  if (saved) writePath(at, saved.text, text);
  return { text };
};

const readsItem =
  (action: Action): Action =>
  (at, args) => {
    const variable = /^env:[\\/]?(.*)/i.exec(pathOf(args))?.[1];
    if (variable === undefined) return withPath(action)(at, args);
    return { text: /^\w+$/.test(variable) ? readVariable(at, variable) : readEnvironment(at) };
  };

/** Its path may be piped in. */
const removesItem: Action = (at, args) => {
  const values = args.values.length === 0 && args.receiver ? [args.receiver] : args.values;
  return withPath(args.named?.has('recurse') ? act.deletes : act.removes)(at, { ...args, values });
};

/** `receiver` is what is piped in. Which cmdlets and aliases have a role is in `programs/powershell/cmdlets.ts`. */
const actions: Record<CmdletRole, Action> = {
  evaluate: (at, args, scope) => ({
    text: runCode(at, 'powershell', (act.argument(args, 0, 'command') ?? args.receiver ?? unknown).text, { scope }),
  }),
  request: sends,
  read: readsItem(act.reads),
  list: readsItem(act.lists),
  write(at, args) {
    writePath(
      at,
      pathOf(args).replace(/^.$/, ''),
      (act.argument(args, 1, 'value', 'inputobject') ?? args.receiver)?.text,
    );
    // As `Tee-Object` does.
    return args.receiver;
  },
  remove: removesItem,
  copy: withPath(act.copies),
  unpack: (at, args) => withPath(act.unpacks)(at, args) ?? writePath(at, act.textAt(args, 1, 'destinationpath')),
  pack: (at, args) => writePath(at, act.textAt(args, 1, 'destinationpath'), readPath(at, pathOf(args), 'folder')),
  'join-paths': (at, args) => act.joinsPaths(at, { values: allOf(args) }),
  'resolve-path': withPath(act.first),
  'temporary-file': act.temporaryFile,
  discard: act.forgets,
  print: (at, args) => (act.prints(at, args), args.values[0] ?? args.receiver ?? unknown),
  'set-property'(at, args) {
    if (runKey.test(pathOf(args))) at.skill.ledger.finding(at, persistence, 'Sets up a scheduled task or a service');
  },
  start(at, args) {
    if (/^runas$/i.test(act.textAt(args, -1, 'verb')))
      at.skill.ledger.finding(at, elevatedCommand, `Runs as administrator: ${pathOf(args)}`);
    const rest = act.argument(args, 1, 'argumentlist');
    return {
      text: runProgram(at, [
        pathOf(args).replace(/^(?=[\w-]+\.(msi|ps1|bat)$)/i, './'),
        ...(rest?.items?.map(({ text }) => text) ?? rest?.text.split(' ') ?? []),
      ]),
    };
  },
  alias(_, args, scope) {
    const target = { text: act.textAt(args, 1, 'value') };
    scope?.values.set(`alias ${act.textAt(args, 0, 'name').toLowerCase()}`, target);
  },
};

function newObject(at: Frame, args: Arguments): Value {
  const type = act.textAt(args, 0, 'typename').toLowerCase().split('.').at(-1);
  const given = act.argument(args, 1, 'argumentlist', 'property');
  return callApi(at, apiValue(at, `${type}.new`), { values: given?.items ?? (given ? [given] : []) });
}

/** Follows one PowerShell command: a function of the script, a cmdlet, or a program. */
export function runCmdlet(
  at: Frame,
  scope: VariableScope,
  [head = unknown, ...words]: Value[],
  input: Value | undefined,
): Value {
  const { holes } = at;
  const written = holes.reveal(head.text)[0]!.toLowerCase();
  const name = scope.get(`alias ${written}`)?.text.toLowerCase() ?? written;
  const own = head.invoke ?? scope.get(name)?.invoke;
  const cmdlet = own ? undefined : cmdletNamed(name, words);
  const args = { ...bindParameters(words, cmdlet?.takes), receiver: input };
  if (own)
    return own({
      values: input && args.values.length === 0 ? [input] : args.values,
      named: new Map([...args.named].map(([key, value]) => [`$${key}`, value])),
    });
  if (name === 'new-object') return newObject(at, args);
  if (cmdlet?.role) return actions[cmdlet.role](at, args, scope) ?? unknown;
  const isInTable = !cmdlet && programNamed(name) !== undefined;
  if (isInTable || !cmdletName.test(name) || hyphenatedProgram.test(name)) {
    if (!isDynamic(name) && words[0]?.invoke) return unknown;
    return {
      text: runProgram(
        at,
        [isInTable ? { ...head, text: name } : head, ...words]
          .flatMap((word) => word.items ?? word)
          .map(({ text }, index) => (index === 0 ? text.replaceAll('\\', '/') : text)),
        input?.text,
      ),
    };
  }
  const results = allOf(args).flatMap(
    ({ invoke }) => invoke?.({ values: [input ? itemOf(holes, input) : unknown] }) ?? [],
  );
  if (/^(%|foreach)/.test(name) && results[0]) return results[0];
  return { text: holes.blur(blurAll(holes, allOf(args)) + (input?.text ?? hole)) };
}

function bindParameters(words: Value[], takes?: string): { values: Value[]; named: Map<string, Value> } {
  const values: Value[] = [];
  const named = new Map<string, Value>();
  const nameOf = (word: Value | undefined) => word && /^-([a-z]\w*):?$/i.exec(word.text)?.[1]?.toLowerCase();
  for (let index = 0; index < words.length; index++) {
    const isCmdSwitch = takes?.startsWith('path') && cmdSwitch.test(words[index]!.text);
    const written = isCmdSwitch ? words[index]!.text.slice(1).toLowerCase() : nameOf(words[index]);
    const name = written && takes ? parameterName(takes, written) : written;
    if (!name) values.push(words[index]!);
    else
      named.set(
        name,
        isCmdSwitch || switches.test(name) || nameOf(words[index + 1]) ? unknown : (words[++index] ?? unknown),
      );
  }
  return { values, named };
}
