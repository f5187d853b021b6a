/**
 * Whether a list of words, separated by spaces, has this one. It builds no string, since a scan asks very often.
 *
 * @example isAmong('-o --output', '-o') // true
 */
export function isAmong(list: string, word: string): boolean {
  for (let from = 0, at; from <= list.length && (at = list.indexOf(word, from)) >= 0; from = at + 1) {
    const end = at + word.length;
    if ((at === 0 || list[at - 1] === ' ') && (end === list.length || list[end] === ' ')) return true;
  }
  return false;
}
