const wordOrIdeograph = /[\u3040-\u9fff]|[^\s\p{P}\p{S}\u3040-\u9fff]+/gu;

const threshold = 0.75;

/**
 * Groups of skills whose descriptions share three quarters of their words, so that a model cannot tell which to use.
 *
 * Two such descriptions must share one of the rarest quarter of each one's words, so only those are compared.
 */
export function similarDescriptions<Skill extends { description: string }>(skills: readonly Skill[]): Skill[][] {
  const described = skills.map((skill) => ({ skill, words: wordsOf(skill.description) }));
  const frequency = new Map<string, number>();
  for (const { words } of described) for (const word of words) frequency.set(word, (frequency.get(word) ?? 0) + 1);

  type Group = { words: Set<string>; skills: Skill[] };
  const groups: Group[] = [];
  const byRareWord = new Map<string, Group[]>();
  for (const { skill, words } of described) {
    const rare = [...words]
      .sort((a, b) => frequency.get(a)! - frequency.get(b)! || (a < b ? -1 : 1))
      .slice(0, words.size - Math.ceil(words.size * threshold) + 1);
    const near = rare
      .flatMap((word) => byRareWord.get(word) ?? [])
      .find((group) => overlap(group.words, words) >= threshold);
    if (near) {
      near.skills.push(skill);
      continue;
    }
    const group = { words, skills: [skill] };
    groups.push(group);
    for (const word of rare) if (!byRareWord.get(word)?.push(group)) byRareWord.set(word, [group]);
  }
  return groups.map((group) => group.skills).filter((group) => group.length > 1);
}

/** Scripts that are written without spaces count by the character. */
function wordsOf(text: string): Set<string> {
  return new Set(text.slice(0, 2000).toLowerCase().match(wordOrIdeograph));
}

function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared / (a.size + b.size - shared);
}
