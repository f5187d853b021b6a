import { readEnvironment } from '../../flow/environment.ts';
import { environ } from '../../flow/members.ts';
import { concatenate } from '../../flow/operators.ts';
import { either, unknown, type Value } from '../../flow/value.ts';
import { followAssignment } from './assign.ts';
import { shortened, type TextPass } from './call.ts';
import { followChain } from './chain.ts';
import { byCommas, isSymbol, splitAt, type CodeToken } from './tokens.ts';

const assigns = /^(?:[:+.|]?=|<-|<<)$/;
const separatesChoices = /^(?:\|\||\?\??|:|or|else)$/;
const endsLabel = /^(?::|=>)$/;
/** In `body: data` the colon ends a label, and in Lua's `file:read()` it selects a method. */
const methodAfterColon = /^(?:read|write|close|send|connect|g?sub|format)$/;

/** Follows an assignment or an expression, knowing only what nearly all languages have in common. */
export function followExpression(pass: TextPass, written: CodeToken[]): Value {
  pass.at.skill.spend(written.length >> 1);
  const sign = written.findIndex((token) => isSymbol(token, assigns));
  if (sign > 0) {
    const value = followExpression(pass, written.slice(sign + 1));
    for (const target of byCommas(written.slice(0, sign))) followAssignment(pass, target, value, written[sign]!.text);
    return value;
  }
  const tokens = written.map((token, index) =>
    token.text === ':' && methodAfterColon.test(written[index + 1]?.text ?? '') ? { ...token, text: '.' } : token,
  );
  const isChoice = ({ kind, text }: CodeToken) => kind !== 'string' && separatesChoices.test(text);
  const choices = splitAt(isSymbol(tokens[1], endsLabel) ? tokens.slice(2) : tokens, isChoice);
  const values = choices.map((choice) => shortened(pass, followOperands(pass, choice)));
  return either(pass.at.holes, values);
}

/** Operands side by side, or with any operator between them, are joined. */
function followOperands(pass: TextPass, tokens: CodeToken[]): Value {
  const operands: Value[] = [];
  for (let index = 0; index < tokens.length;) {
    const { kind, text } = tokens[index]!;
    const [value, end] = kind === 'symbol' ? [text === '/' && { text }, index + 1] : followChain(pass, tokens, index);
    if (value) operands.push('api' in value && value.api === environ ? { text: readEnvironment(pass.at) } : value);
    index = end;
  }
  if (operands.length <= 1) return operands[0] ?? unknown;
  const texts = operands.map(({ text }) => text);
  return { ...concatenate(pass.at, texts), handle: operands.find(({ handle }) => handle)?.handle };
}
