import { hole } from '../../../programs/shell/word.ts';
import { ownFunction } from '../../flow/own-function.ts';
import { VariableScope } from '../../flow/scope.ts';
import { type Arguments, either, unknown, type Value } from '../../flow/value.ts';
import type { TextPass } from './call.ts';
import { followExpression } from './expression.ts';
import { followStatement } from './follow-statement.ts';
import type { CodeStatement } from './statements.ts';
import { byCommas, isSymbol, type CodeToken, withoutSigil } from './tokens.ts';

const definesFunction = /^(?:def[pn]?|func|fn|fun|sub|function|proc|on)$/i;
const controlWord = /^(?:if|for|foreach|while|switch|catch|using|try|lock|when|unless|until|else?if|match|new)$/;
const typeName = /^[A-Z]|^(?:string|byte|str|int)$/;
/** Perl's names for a function's arguments. */
const allArguments = ['_', 'shift'];
const charactersInStatement = 60;

/** Follows statements in a scope, and gives the value of the last. The body of a function is what is indented below it. */
export function followBody(
  { at, signs }: Pick<TextPass, 'at' | 'signs'>,
  scope: VariableScope,
  statements: CodeStatement[],
): Value {
  const pass: TextPass = { at, signs, scope, follow: (tokens) => followExpression(pass, tokens) };
  at.skill.spend(statements.length);
  const plain: CodeStatement[] = [];
  const definitions: [FunctionHead, CodeStatement[]][] = [];
  for (let index = 0, end = 1; index < statements.length; index = end++) {
    const statement = statements[index]!;
    const head = functionHead(statement.tokens);
    while (head && end < statements.length && statements[end]!.indent > statement.indent) end++;
    if (head && end > index + 1) definitions.push([head, statements.slice(index + 1, end)]);
    else plain.push(statement);
  }
  // Functions that nothing has called are followed in this order, and callers tend to stand below what they call.
  const isMain = ([{ name }]: (typeof definitions)[number]) => Number(name.toLowerCase() === 'main');
  for (const [head, body] of definitions.reverse().sort((a, b) => isMain(b) - isMain(a))) define(pass, head, body);
  return plain.reduce(
    (previous, { line, tokens }) => ((at.position = line), followStatement(pass, tokens, previous)),
    unknown,
  );
}

interface FunctionHead {
  name: string;
  parameters: CodeToken[];
}

function functionHead(tokens: CodeToken[]): FunctionHead | undefined {
  const keyword = tokens.findIndex(({ kind, text }) => kind === 'word' && definesFunction.test(text));
  if (keyword === 2 && isSymbol(tokens[1], /^(?:=|<-)$/))
    return { name: tokens[0]!.text, parameters: tokens[3]?.tokens ?? [] };
  // In Go, a receiver in brackets may stand between the keyword and the name.
  const list = tokens.findIndex(
    ({ text }, index) => text === '(' && index > keyword + 1 && tokens[index - 1]!.kind === 'word',
  );
  const before = tokens.slice(0, list > 0 ? list : keyword + 2);
  const isTyped = list > 1 && (list === tokens.length - 1 || tokens.at(-1)!.text === '{');
  if ((keyword < 0 && !isTyped) || before.some((token) => controlWord.test(token.text) || isSymbol(token, /^[=.]$/)))
    return undefined;
  return before.at(-1)?.kind === 'word'
    ? { name: before.at(-1)!.text, parameters: tokens[list]?.tokens ?? [] }
    : undefined;
}

function define(pass: TextPass, { name, parameters }: FunctionHead, body: CodeStatement[]): void {
  const { at } = pass;
  const follow = ({ values }: Arguments) => {
    const scope = new VariableScope(pass.scope);
    const { position } = at;
    // A parameter's name may stand before or after its type.
    for (const [index, parameter] of byCommas(parameters).entries())
      for (const { kind, text } of parameter)
        if (kind === 'word' && !typeName.test(text))
          scope.values.set(withoutSigil(text), { ...(values[index] ?? unknown) });
    for (const each of allArguments) scope.values.set(each, either(at.holes, values));
    const last = followBody(pass, scope, body);
    at.position = position;
    return either(at.holes, scope.results.length > 0 ? scope.results : [last]);
  };
  // An inner function is defined anew by each call of the outer.
  const invoke = ownFunction(at, body.length * charactersInStatement, follow, !at.declared.has(body[0]!));
  at.declared.add(body[0]!);
  pass.scope.values.set(name, { text: hole, invoke });
}
