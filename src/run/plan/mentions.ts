const code = /```[^]*?```|`[^`\n]*`/g;
const mention = /(?<![^\s([{"',;])@([\p{L}\p{N}][^\s,;!?()[\]{}"']*)/gu;

/**
 * The names that a task mentions as `@name`. An e-mail address, a path, a package such as `@types/node` and anything in
 * backticks are no mention.
 *
 * @example mentionsIn('Ask a@b.invalid, then @pdf on @docs/a.md') // ['pdf']
 */
export function mentionsIn(task: string, isSkill: (name: string) => boolean = () => false): string[] {
  const words = Array.from(task.replace(code, ' ').matchAll(mention), ([, word = '']) =>
    word.replace(/(?<![.:])[.:]+$/, ''),
  );
  return [...new Set(words)].filter(
    (word) => isSkill(word) || /^[\p{L}\p{N}_-]+(:[\p{L}_-][\p{L}\p{N}_-]*)?$/u.test(word),
  );
}
