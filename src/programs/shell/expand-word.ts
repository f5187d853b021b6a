import { forEachChild, type ParsedScript, type SyntaxNode, type WordPart } from 'unbash';
import type { Command, Expansion, Word } from './command.ts';
import type { Variables } from './variables.ts';
import { hole, wordOf } from './word.ts';

export interface Expander {
  variables: Variables;
  /** Reads a substitution, and gives the commands that make its output. */
  substitute(script: ParsedScript | undefined, operator?: '<' | '>'): Command[];
  spend(characters: number): void;
}

interface Written {
  text: string;
  value?: string;
  parts?: readonly WordPart[] | undefined;
}

const mostAlternatives = 64;

/** The words that one written word becomes. With `split`, as for an argument, braces and unquoted constants give several. */
export function expandWord(written: Written, expander: Expander, split: boolean): Word[] {
  if (!written.parts) return [wordOf((written.value ?? written.text).replaceAll(hole, '\ue001'), [], written.text)];
  const words: Word[] = [];
  const expansions: Expansion[] = [];
  let values = [''];
  let kept = !split;

  const append = (text: string) => {
    expander.spend(text.length * values.length);
    values = values.map((value) => value + text.replaceAll(hole, '\ue001'));
  };
  const appendHole = (expansion: Expansion) => {
    expansions.push(expansion);
    values = values.map((value) => value + hole);
  };
  const finish = () => {
    const inside = expansions.splice(0);
    for (const value of values) if (kept || value !== '') words.push(wordOf(value, inside, written.text));
    values = [''];
    kept = false;
  };
  const appendVariable = (name: string, quoted: boolean, altered: boolean, operands: Word[], plain: boolean) => {
    const known = name === 'PWD' ? expander.variables.get(name)?.replace(/^$/, '.') : expander.variables.get(name);
    const splits = split && !quoted;
    if (!known || !plain || (splits && expander.variables.get('IFS') !== ' '))
      return appendHole({ kind: 'variable', name, quoted, altered, operands });
    (splits ? known.split(/[ \t\n]+/) : [known]).forEach((field, index) => {
      if (index > 0) finish();
      append(field);
    });
  };

  const appendPart = (part: WordPart, quoted: boolean): void => {
    switch (part.type) {
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        kept = true;
        return append(part.value);
      case 'Literal':
        return append(part.value);
      case 'DoubleQuoted':
      case 'LocaleString':
        kept = true;
        return part.parts.forEach((inner) => appendPart(inner, true));
      case 'SimpleExpansion':
        return appendVariable(part.text.slice(1), quoted, false, [], true);
      case 'ParameterExpansion': {
        const operands = wordsInside(part, expander);
        if (part.prefix === '#') return appendHole({ kind: 'number' });
        const { operation } = part;
        const defaulted = !operation || (operation.type === 'Default' && !operation.operator.endsWith('+'));
        const whole = !part.index || /^[@*]$/.test(part.index.text);
        const altered = !defaulted || !whole || !!part.prefix;
        const isMessage = operation?.type === 'Default' && operation.operator.endsWith('?');
        return appendVariable(part.parameter, quoted, altered, part.index || isMessage ? [] : operands, !altered);
      }
      case 'CommandExpansion':
        return appendHole({ kind: 'output', commands: expander.substitute(part.script) });
      case 'ProcessSubstitution':
        return appendHole({ kind: 'file', commands: expander.substitute(part.script, part.operator) });
      case 'ArithmeticExpansion':
        wordsInside(part, expander);
        return appendHole({ kind: 'number' });
      case 'BraceExpansion': {
        if (!split)
          return wordsInside(part, expander).some((word) => word.dynamic) ? append('\ue001') : append(part.text);
        const choices = part.text.slice(1, -1).split(',');
        if (/[{'"\\$`]|^\w+\.\.\w/.test(choices.join()) || choices.length * values.length > mostAlternatives) {
          wordsInside(part, expander);
          return appendHole({ kind: 'input' });
        }
        expander.spend((values[0]!.length + part.text.length) * choices.length);
        values = values.flatMap((value) => choices.map((choice) => value + choice));
        return;
      }
      default:
        wordsInside(part, expander);
        return append(part.text);
    }
  };

  for (const part of written.parts) appendPart(part, false);
  finish();
  return words;
}

/** Expands every word below a node that is no command, such as a test or a sum, so that its substitutions are seen. */
export function wordsInside(node: SyntaxNode, expander: Expander, words: Word[] = []): Word[] {
  // A sum may assign to any variable that it names.
  if (node.type === 'ArithmeticWord') expander.variables.set(node.value, undefined);
  forEachChild(node, (child) => {
    if (child.type === 'Word') words.push(...expandWord(child, expander, false));
    else if (child.type === 'Script')
      words.push(wordOf(hole, [{ kind: 'output', commands: expander.substitute(child) }]));
    else wordsInside(child, expander, words);
  });
  return words;
}
