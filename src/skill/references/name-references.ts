import { asList, isRecord } from '../../text/record.ts';
import type { Frontmatter } from '../manifest/frontmatter.ts';
import { linesWith } from './path-references.ts';
import type { NameReference } from './reference.ts';
import { surroundingsIn } from './surroundings.ts';
import { weighName } from './weigh.ts';

const mayNameSkill = /skill|技能|スキル|(?:^|[\s`*(])[/$][a-z]|invoke|[a-z]:[a-z]+-/gim;

/** A name, perhaps after its plugin's. */
const name = String.raw`(?:[a-z][\w-]{0,63}:)?(?<name>[a-z\d][a-z\d_-]{1,63})(?![\w/-]|\.\w)`;
const marks = '[`*"\'\\]]{0,3}';
const moreNames = String.raw`(?:(?:,| and|, and) [${'`'}*]{1,3}[\w:-]{2,64}${marks}){0,5}`;

const forms: [NameReference['form'], RegExp][] = [
  [
    'called',
    new RegExp(String.raw`(?<![\w./:-])/?${name}(?=${marks}${moreNames} ?(?:(?:sub-)?[Ss]kills?\b|技能|スキル))`, 'g'),
  ],
  [
    'called',
    new RegExp(
      String.raw`(?<=\b[Ss]kill(?: tool with|:)? [${'`'}*"']{1,3}|\bSkill\((?:skill ?[=:] ?)?["']?)/?${name}`,
      'g',
    ),
  ],
  ['command', new RegExp(String.raw`(?<=^|[\s${'`'}*("])[/$]${name}`, 'g')],
  ['command', new RegExp(String.raw`(?<=\b[Ii]nvoke (?:the )?[${'`'}*]{0,3})${name}`, 'g')],
  ['command', new RegExp(String.raw`(?<=^|[\s${'`'}*("])(?=[a-z][\w-]{0,63}:[a-z]+-)${name}`, 'g')],
];

const marked = /[`*"'\])]/;

/** The words that come before "skill" in English without being a name. */
const determiner =
  /^(the|this|that|these|those|an|each|every|any|no|other|another|same|new|your|our|its|agent|of|and)$/;

/**
 * The words of a document that may name another skill, on the `lines` that match.
 *
 * @example nameReferences('Run a /quizzing session.') // [{ name: 'quizzing', weight: 'required', ... }]
 */
export function nameReferences(text: string, lines = mayNameSkill): NameReference[] {
  const references: NameReference[] = [];
  const placeAt = surroundingsIn(text);
  for (const [start, line] of linesWith(lines, text))
    for (const [form, pattern] of forms)
      for (const { 0: written, groups, index } of line.matchAll(pattern)) {
        if (determiner.test(groups!.name!)) continue;
        const place = placeAt(start + index, start + index + written.length);
        const isToolCall = !['frontmatter', 'fence'].includes(place.block) && /\bSkill\([^)]*$/.test(place.before);
        references.push({
          name: groups!.name!,
          // In "a report-writing skill", the words may only describe one.
          form: form === 'called' && !marked.test(line.charAt(index + written.length)) ? 'command' : form,
          line: place.line,
          weight: isToolCall ? 'conditional' : weighName(place),
        });
      }
  return references;
}

/** Whether the words can only mean a skill, and one that must be there. `/review` may be an agent's own command. */
export function surelyNeedsSkill({ name, form, weight }: NameReference): boolean {
  return weight === 'required' && (form === 'declared' || (form === 'called' && name.includes('-')));
}

const requirementKey = /^(requires?|depends[-_]?on|required[-_]skills|requires[-_]skills)$/i;
const deepestKey = 3;

/** The skills that a frontmatter requires, at the top or under `metadata`. `dependencies` lists packages, unless it says `skills`. */
export function declaredSkills({ fields, entries }: Frontmatter): NameReference[] {
  const namesUnder = (key: string, value: unknown, depth: number): Pick<NameReference, 'name' | 'form'>[] => {
    const listed = (list: unknown, form: NameReference['form']) =>
      (typeof list === 'string' ? list.split(/[\s,]+/) : asList(list)).flatMap((item) => {
        const word = isRecord(item) ? (item.skill ?? item.name) : item;
        return typeof word === 'string' && word ? { name: word.replace(/^(.*:|\/)|@[^@]*$/g, ''), form } : [];
      });
    if (!isRecord(value))
      return requirementKey.test(key) ? listed(value, /skills/i.test(key) ? 'declared' : 'called') : [];
    if (requirementKey.test(key) || key === 'dependencies') return listed(value.skills, 'declared');
    return depth < deepestKey && (depth > 1 || key === 'metadata')
      ? Object.entries(value).flatMap(([inner, below]) => namesUnder(inner, below, depth + 1))
      : [];
  };
  return Object.entries(fields).flatMap(([key, value]) =>
    namesUnder(key, value, 1).map((found) => ({ ...found, line: entries.get(key)?.line ?? 1, weight: 'required' })),
  );
}
