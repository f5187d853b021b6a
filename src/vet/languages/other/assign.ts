import { setVariable } from '../../flow/environment.ts';
import { concatenate } from '../../flow/operators.ts';
import { absorb, unknown, type Value } from '../../flow/value.ts';
import { shortened, type TextPass, wordsOfName } from './call.ts';
import { followCall } from './calls.ts';
import { byCommas, namesEnvironment, isSymbol, selectsMember, type CodeToken, withoutSigil } from './tokens.ts';

/** After these the name comes before its type. Elsewhere it comes last. */
const declares = /^(?:let|var|val|dim)$/i;
const holdsNoValue = /^(?:_|err|e|ok|i|mut)$/;
/** These members of a process or stream are followed as calls of that name, and any other as `set NAME`. */
const actsWhenSet = /^(?:arg|file name|executable|launch|stdin)/;

export function followAssignment(pass: TextPass, target: CodeToken[], value: Value, sign = '='): void {
  const { at, scope } = pass;
  const words = target.filter(({ kind, text }) => kind === 'word' && !holdsNoValue.test(text));
  const inBrackets = target.at(-1)!.tokens;
  if (inBrackets && (target.at(-1)!.text === '(' || words.length === 0))
    return byCommas(inBrackets).forEach((inner) => followAssignment(pass, inner, value));
  const declared = words.findIndex(({ text }) => declares.test(text));
  const name = withoutSigil((declared >= 0 ? words[declared + 1] : words.at(-1))?.text ?? '');
  if (inBrackets && namesEnvironment.test(name)) return setVariable(at, inBrackets[0]?.text ?? '', value.text);
  const dot = declared < 0 ? target.findIndex((token) => isSymbol(token, selectsMember) || token.tokens?.[0]) : -1;
  // An environment is for a program that is started, and no part of what that gives.
  if (!name || (dot > 0 && /^env(ironment)?$/i.test(name))) return;

  const before = scope.get(name);
  const receiver = dot > 0 ? scope.get(withoutSigil(target[dot - 1]!.text)) : sign === '<<' ? before : undefined;
  if (receiver) {
    const member = sign === '<<' ? 'write' : wordsOfName(name);
    const verb = sign === '<<' || actsWhenSet.test(member) ? member : `set ${member}`;
    changeObject(
      pass,
      receiver,
      followCall(pass, { name: verb, context: '', receiver, args: [value], flags: '' }),
      value.text,
    );
    if (inBrackets || sign === '<<') return;
  }
  // A field is known by its name alone, in every function.
  const isField = dot > 0 || target[0]!.text.startsWith('@');
  const isAppended = before && (sign === '+=' || sign === '.=');
  scope.set(
    at.holes,
    name,
    isAppended ? shortened(pass, concatenate(at, [before.text, value.text])) : { ...value },
    isField,
  );
}

/** Notes that a call which gave `result` has put `data` into an object. */
export function changeObject({ at }: TextPass, object: Value, result: Value, data: string): void {
  if (object === unknown) return;
  if (result.api === 'command') Object.assign(object, result);
  object.handle ??= result.handle;
  // An object that has made a request holds its answer.
  if (result.handle?.kind === 'host' && !object.text.includes('://'))
    object.text = at.holes.blur(object.text + result.text);
  absorb(at.holes, object, data);
}
