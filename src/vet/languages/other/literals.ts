import { readVariable } from '../../flow/environment.ts';
import { listValue, type Value } from '../../flow/value.ts';
import { unescape } from '../escapes.ts';
import type { TextPass } from './call.ts';
import { namesProgram, startProcess } from './processes.ts';
import { statementsOf } from './statements.ts';
import { byCommas, type CodeToken } from './tokens.ts';

/** An expression as Ruby or Swift embeds it, Perl's environment, and a name as the others do. */
const interpolation = /#\{([^{}]{1,200})\}|\\\(([^()]{1,200})\)|\$ENV\{['"]?(\w+)['"]?\}|\$?\{\$?(\w+)\}|\$(\w+)/g;
const homeForShell = /^\$\{?HOME\}?(?=\/)|^%USERPROFILE%|^user\.home$/;

/** The value of a string, of a command in back quotes, or of what stands in brackets. */
export function followLiteral(pass: TextPass, { kind, text, tokens }: CodeToken): Value {
  const { at, scope, follow } = pass;
  if (tokens) {
    const items = byCommas(tokens).map(follow);
    return text === '(' && items.length === 1 ? items[0]! : listValue(at.holes, items);
  }
  const filled = text.replace(interpolation, (all, ruby, swift, variable, braced, bare) => {
    if (variable) return readVariable(at, variable);
    const value = (ruby ?? swift) ? follow(statementsOf(ruby ?? swift)[0]?.tokens ?? []) : scope.get(braced ?? bare);
    at.skill.spend((value?.text.length ?? 0) >> 6);
    return value?.text ?? all;
  });
  const value = { text: unescape(filled).replace(homeForShell, '~') };
  return kind === 'command' && namesProgram(value.text) ? startProcess(pass, [value]) : value;
}
