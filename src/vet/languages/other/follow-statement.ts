import { itemOf, unknown, type Value } from '../../flow/value.ts';
import { followAssignment } from './assign.ts';
import type { TextPass } from './call.ts';
import { notePlaces } from './signs.ts';
import { byCommas, isSymbol, type CodeToken } from './tokens.ts';

const loopWord = /^for(?:each)?$/;
const beforeLoopSource = /^(?:in|as|:=?|<-|\()$/;
/** `set name to value`, `(def name value)`. */
const assignsWithoutSign = /^(?:set|setq|def|define)$/;

/** Follows one statement, and gives its value. `previous` is that of the one before. */
export function followStatement(pass: TextPass, written: CodeToken[], previous: Value): Value {
  const { at, scope, follow } = pass;
  const tokens = written.length === 1 && written[0]!.text === '(' ? (written[0]!.tokens ?? []) : written;
  const [first, second] = tokens;
  if (!first || first.text === 'end' || isSymbol(first, /^\{$/)) return previous;
  notePlaces(pass, tokens);
  const bind = (targets: CodeToken[], value: Value) => {
    for (const target of byCommas(targets)) followAssignment(pass, target, value);
    return value;
  };
  const eachOf = (value: Value) => (value.items && !value.api ? itemOf(at.holes, value) : value);

  // The parameters of a block, `{ |file|` or `do |file|`, are given what stands before it.
  const [opening = -1, closing = -1] = tokens.flatMap((token, index) => (isSymbol(token, /^\|$/) ? index : []));
  if (closing > 0 && (opening === 0 || tokens[opening - 1]!.text === 'do')) {
    bind(tokens.slice(opening + 1, closing), eachOf(opening > 0 ? follow(tokens.slice(0, opening - 1)) : previous));
    return follow(tokens.slice(closing + 1));
  }
  const loop = loopWord.test(first.text) ? (second?.tokens ?? tokens.slice(1)).filter(({ text }) => text !== 'do') : [];
  const split = loop.findIndex(({ kind, text }) => kind !== 'string' && beforeLoopSource.test(text));
  if (split > 0) {
    const [left, right] = [loop.slice(0, split), loop.slice(loop[split]!.tokens ? split : split + 1)];
    return loop[split]!.text === 'as' ? bind(right, eachOf(follow(left))) : bind(left, eachOf(follow(right)));
  }
  if (assignsWithoutSign.test(first.text) && second?.kind === 'word' && tokens[2]?.kind !== 'symbol')
    return bind([second], follow(tokens.slice(2)));
  const value = follow(first.text === 'return' ? tokens.slice(1) : tokens);
  if (first.text === 'return' && value !== unknown) scope.results.push(value);
  return value;
}
