const code = /```[^]*?```|`[^`\n]*`/g;
const mention = /(?<![^\s([{"',;])@([\p{L}\p{N}][^\s,;!?()[\]{}"']*)/gu;
const unfinishedMention = /(?<![^\s([{"',;])@([\p{L}\p{N}_.:-]*)$/u;
const closingPunctuation = /(?<![.:])[.:]+$/;
const nameLike = /^[\p{L}\p{N}_-]+(:[\p{L}_-][\p{L}\p{N}_-]*)?$/u;
const slashCommand = /^\s*\/([\p{L}\p{N}][^\s/]*)(?:\s+|$)/u;

/**
 * The words that a task mentions as `@name`. An e-mail address, a path, a package such as `@types/node` and anything in
 * backticks are no mention.
 *
 * @example mentionsIn('Ask a@b.invalid, then @pdf on @docs/a.md') // ['pdf']
 */
export function mentionsIn(task: string, isSkill: (name: string) => boolean = () => false): string[] {
  const words = Array.from(task.replace(code, ' ').matchAll(mention), ([, word = '']) =>
    word.replace(closingPunctuation, ''),
  );
  return [...new Set(words)].filter((word) => isSkill(word) || nameLike.test(word));
}

/** What follows the `@` of a mention with which a text ends. */
export function mentionBeingTyped(text: string): string | undefined {
  return unfinishedMention.exec(text)?.[1];
}

/** The skill that a task starts by typing `/name`, and that skill's arguments. */
export function slashCommandIn(task: string): { name: string; rest: string } | undefined {
  const match = slashCommand.exec(task);
  return match ? { name: match[1]!, rest: task.slice(match[0].length) } : undefined;
}

/** A task that starts with `/name` is a run of that skill, unless it may name only its `mentions`, which lack that one. */
export function withSlashCommand<Run extends { skill?: string; arguments?: string; mentions?: readonly string[] }>(
  run: Run,
): Run {
  const command = run.skill === undefined ? slashCommandIn(run.arguments ?? '') : undefined;
  if (!command || run.mentions?.includes(command.name) === false) return run;
  return { ...run, skill: command.name, arguments: command.rest };
}

/** Every word by which a task may ask for a skill, where the skills are not known. */
export function skillWordsIn(task: string): string[] {
  return [slashCommandIn(task)?.name ?? [], mentionsIn(task, () => true)].flat();
}
