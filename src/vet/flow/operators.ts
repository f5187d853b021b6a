import { hole, isDynamic } from '../../programs/shell/word.ts';
import { concealed, decode } from './decode.ts';
import { joinPaths } from './files.ts';
import type { Frame } from './frame.ts';
import { allOf, blurAll, either, listValue, numberValue, type Value } from './value.ts';

const longestText = 1 << 20;
const repeatedUnknown = new RegExp(`${hole}{2,}`, 'g');

const arithmetic: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '^': (left, right) => left ^ right,
};

/** Folds an operator over what is known of its operands. */
export function operate(at: Frame, operator: string, operands: Value[]): Value {
  const { holes } = at;
  const [first, second] = operands as [Value, ...Value[]];
  const fold = arithmetic[operator];
  if (fold && operands.every(({ number }) => number !== undefined))
    return numberValue(operands.map(({ number }) => number!).reduce(fold));
  switch (operator) {
    case 'or':
      return either(holes, operands);
    case '+':
      if (!operands.some(({ items }) => items))
        return concatenate(
          at,
          operands.map(({ text }) => text),
        );
      at.skill.spend(operands.reduce((sum, { items }) => sum + (items?.length ?? 0), 0) >> 2);
      return {
        ...listValue(
          holes,
          operands.flatMap((operand) => operand.items ?? operand),
        ),
        otherItems: first.otherItems,
      };
    case 'escaped':
      return { text: concealed(at, 'escapes', first.text) };
    case 'concat':
      return concatenate(
        at,
        operands.map(({ text }) => text),
      );
    case '/':
      if (operands.some(({ number }) => number !== undefined)) break;
      return { ...concatenate(at, [joinPaths(operands.map(({ text }) => text))]), api: 'pathlib.Path()' };
    case '%':
      if (first.text.length === 1 || !second) break;
      return format(at, first.text, /%(?:\((\w+)\))?[-\d.]{0,8}[a-z]/g, second.items ?? [second], second.fields);
    case 'index': {
      const [, from, to, step] = operands.map(({ number }) => number);
      if (step === -1 && !first.items) return { text: decode(at, 'reversal', first.text) };
      const isKnown = step === undefined && operands.slice(1).some(({ number }) => number !== undefined);
      if (isKnown && first.items) return listValue(holes, first.items.slice(from, to));
      if (isKnown && !isDynamic(first.text)) return { text: first.text.slice(from, to) };
      return { text: holes.blur(first.text) };
    }
  }
  return { text: blurAll(holes, operands) };
}

export function concatenate(at: Frame, texts: string[], separator = ''): Value {
  const length = texts.reduce((sum, text) => sum + text.length + separator.length, 0);
  at.skill.spend(Math.min(length, longestText) >> 6);
  if (length > longestText) return { text: at.holes.blur(texts.map((text) => at.holes.blur(text)).join('')) };
  const text = texts.join(separator);
  return { text: length < 64 ? text : text.replace(repeatedUnknown, hole) };
}

/** Fills the fields of a template. The first group of `field` is a name or an index, if the field has one. */
export function format(at: Frame, template: string, field: RegExp, values: Value[], named?: Map<string, Value>): Value {
  const texts: string[] = [];
  let next = 0;
  let from = 0;
  for (const match of template.matchAll(field)) {
    const value = match[1] ? (named?.get(match[1]) ?? values[Number(match[1])]) : values[next++];
    texts.push(template.slice(from, match.index), value?.text ?? blurAll(at.holes, values));
    from = match.index + match[0].length;
  }
  return concatenate(at, [
    ...texts,
    template.slice(from),
    from === 0 ? blurAll(at.holes, allOf({ values, named })) : '',
  ]);
}
