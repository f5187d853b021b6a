/** Whether the whole text fits a pattern in which `*` stands for any run of characters. It never backtracks. */
export function matchesWildcard(pattern: string, text: string): boolean {
  let star = pattern.indexOf('*');
  if (star < 0) return text === pattern;
  if (!text.startsWith(pattern.slice(0, star))) return false;
  let position = star;
  for (let next; (next = pattern.indexOf('*', star + 1)) >= 0; star = next) {
    const found = text.indexOf(pattern.slice(star + 1, next), position);
    if (found < 0) return false;
    position = found + next - star - 1;
  }
  const last = pattern.slice(star + 1);
  return text.length - last.length >= position && text.endsWith(last);
}
