import { hole } from '../../../programs/shell/word.ts';
import { readVariable } from '../../flow/environment.ts';
import { environ } from '../../flow/members.ts';
import { blurAll, itemOf, unknown, type Value } from '../../flow/value.ts';
import { changeObject } from './assign.ts';
import { anyOf, lastWords, shortened, type TextPass, wordsOfName } from './call.ts';
import { followCall } from './calls.ts';
import { followLiteral } from './literals.ts';
import { byCommas, namesEnvironment, isSymbol, selectsMember, type CodeToken, withoutSigil } from './tokens.ts';

const needsNoBrackets =
  anyOf(`system exec\\w* eval\\w* sh shell_script run_script open read\\w* write\\w* f?print\\w* puts say
  echo load source require\\w* include slurp spit get post command_line rm_rf? rmtree warn die getenv`);
/** These put something into the object before the dot, and these into the variable that is their first argument. */
const changesObject = anyOf('set\\w* add\\w* put push append\\w* insert write\\w* open connect args?');
const fillsArgument = anyOf('f?read\\w* open copy\\w* s?n?printf strcat setopt\\w* connect push');

/** Follows one operand with its members, calls and indexes. Gives its value, none for a keyword or type, and its end. */
export function followChain(pass: TextPass, tokens: CodeToken[], from: number): [Value | undefined, number] {
  let index = from;
  let value = tokens[from]!.kind === 'word' ? undefined : followLiteral(pass, tokens[index++]!);
  // AppleScript's `do shell script` is one name.
  let context = tokens[from - 1]?.text === 'shell' ? 'shell' : '';
  const root = value ? undefined : pass.scope.get(withoutSigil(tokens[from]!.text));
  for (;;) {
    const isFirst = index === from;
    for (; value && tokens[index]?.tokens; index++) value = followIndex(pass, value, tokens[index]!);
    if (!isFirst && !(isSymbol(tokens[index], selectsMember) && tokens[++index]?.kind === 'word'))
      return [value ?? unknown, index];
    const written = tokens[index++]!.text;
    const [name, known, next] = [wordsOfName(written), pass.scope.get(withoutSigil(written)), tokens[index]];
    context = lastWords(`${context} ${name}`, 12);
    const isVariable = known ? !known.invoke : namesEnvironment.test(written) || written !== withoutSigil(written);
    const isBeforeOperand = next !== undefined && next.kind !== 'symbol' && !next.tokens;
    const call = (list: CodeToken[]) =>
      followArguments(pass, { name, context, receiver: value, root, own: known?.invoke }, list);

    // Perl's `eval { … }` only catches errors.
    if (name === 'eval' && next?.text === '{') return [undefined, index];
    if (next?.tokens && (next.text === '(' || !isVariable)) [value, index] = [call(next.tokens), index + 1];
    else if (isBeforeOperand && !isVariable && (known ?? needsNoBrackets.test(lastWords(context, 2))))
      return [call(withCommaAfterHandle(pass, tokens.slice(index))), tokens.length];
    else if (isFirst && namesEnvironment.test(written)) value = { text: hole, api: environ };
    else if (known && !value?.handle && (value?.text ?? hole) === hole) value = known.invoke?.({ values: [] }) ?? known;
    else if (isFirst && isBeforeOperand && !isVariable) return [undefined, index];
    else if (value ?? !isSymbol(next, selectsMember)) value = isFirst ? unknown : call([]);
  }
}

function followIndex({ at, follow }: TextPass, value: Value, { text, tokens = [] }: CodeToken): Value {
  const key = follow(tokens);
  // Perl needs no quotes in `$ENV{HOME}`.
  if (value.api === environ)
    return { text: readVariable(at, text === '{' && key === unknown ? (tokens[0]?.text ?? hole) : key.text) };
  return text === '[' && value.items ? itemOf(at.holes, value) : { ...value, text: blurAll(at.holes, [value, key]) };
}

/** Perl has none in `print $file "text"`. */
function withCommaAfterHandle({ scope }: TextPass, [first, ...rest]: CodeToken[]): CodeToken[] {
  const isHandle = first!.kind === 'word' && scope.get(withoutSigil(first!.text))?.handle && rest[0]?.kind !== 'symbol';
  return isHandle ? [first!, { kind: 'symbol', text: ',' }, ...rest] : [first!, ...rest];
}

interface Callee {
  name: string;
  context: string;
  receiver: Value | undefined;
  /** The variable that the chain starts with. */
  root: Value | undefined;
  own: Value['invoke'];
}

function followArguments(pass: TextPass, { name, context, receiver, root, own }: Callee, list: CodeToken[]): Value {
  const { holes } = pass.at;
  const parts = byCommas(list);
  const args = parts.map(pass.follow);
  if (own) return own({ values: args });
  const isFlag = ({ kind, text }: CodeToken, index: number) =>
    kind === 'word' &&
    !list[index + 1]?.tokens &&
    (isSymbol(list[index + 1], /^[:=]$/) || !pass.scope.get(withoutSigil(text))) &&
    !isSymbol(list[index + 1], selectsMember);
  const flags = list
    .slice(0, 40)
    .filter(isFlag)
    .map(({ text }) => wordsOfName(text));
  const result = followCall(pass, {
    name,
    context,
    receiver: receiver === unknown ? undefined : receiver,
    args,
    flags: flags.join(' '),
  });
  if (root && changesObject.test(name)) changeObject(pass, root, result, blurAll(holes, args));
  const variable = parts[0]?.every(({ kind }) => kind === 'word' || kind === 'symbol') && parts[0].at(-1)!.text;
  if (variable && fillsArgument.test(name) && args[0]!.text.length === 1 && !args[0]!.handle) {
    const text = result.text.length > 1 ? result.text : holes.blur(args[0]!.text + result.text);
    pass.scope.set(holes, withoutSigil(variable), { ...result, text });
  }
  return shortened(pass, result);
}
