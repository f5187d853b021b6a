import { printable } from '../../text/printable.ts';

/**
 * Styles are marks that no input can guess. `render` escapes every control character and only then turns the marks into
 * terminal codes, so text from a skill stays text even where a view forgets to escape it.
 */
const mark = `\u{f0000}${Math.random().toString(36).slice(2)}\u{f0000}`;

const styles = new RegExp(`${mark}\\d+m`, 'g');

const styled = (on: number, off: number) => (text: string) => `${mark}${on}m${text}${mark}${off}m`;

export const style = {
  bold: styled(1, 22),
  dim: styled(2, 22),
  red: styled(31, 39),
  green: styled(32, 39),
  yellow: styled(33, 39),
  magenta: styled(35, 39),
  cyan: styled(36, 39),
};

export function render(text: string, colour: boolean): string {
  return colour ? printable(text).replaceAll(mark, '\x1b[') : printable(unstyled(text));
}

export function unstyled(text: string): string {
  return text.replace(styles, '');
}

export function wantsColour({ isTTY }: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : isTTY === true && TERM !== 'dumb');
}
