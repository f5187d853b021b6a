import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { AdapterId } from '../../agents/registry.ts';
import {
  findSkill,
  noSuchSkill,
  readCatalog,
  requireSkill,
  skillNamed,
  skillReader,
  type Catalog,
  type CatalogSkill,
} from '../../catalog/catalog.ts';
import { catalogOf } from '../../catalog/load.ts';
import { namesOf } from '../../catalog/model.ts';
import { hasCode, SkillmoatError } from '../../error.ts';
import { statOf } from '../../files/read.ts';
import { layerRefusingRun, type Policy } from '../../policy/policy.ts';
import type { SkillRole } from '../../protocol/run.ts';
import type { Context } from '../../settings/context.ts';
import { mentionsIn, skillWordsIn } from '../../skill/mentions.ts';
import { closest } from '../../text/closest.ts';
import { uniqueBy } from '../../text/order.ts';
import { Pins } from '../../trust/pins.ts';
import { neededSkills } from './needed-skills.ts';
import type { RunOptions } from './options.ts';
import type { Persona } from './persona.ts';
import { isWanted } from './roles.ts';

export interface ChosenSkill extends CatalogSkill {
  via: SkillRole;
  /** A skill that the run was asked for with needs it. */
  isNeeded?: boolean;
}

interface Choice {
  root: string;
  policy: Policy;
  runtime: AdapterId;
  persona: Persona | undefined;
}

/** The skills of a run, each once and by the strongest way in which it got there. An invoked one comes first. */
export async function chooseSkills(context: Context, options: RunOptions, choice: Choice): Promise<ChosenSkill[]> {
  const { root, policy, runtime, persona } = choice;
  const provided: CatalogSkill[] = [];
  const skillAt = await skillReader(context, { switchesOf: [] });
  for (const folder of options.skillFolders ?? []) {
    await setImmediate();
    const skill = skillAt(resolve(context.cwd, folder));
    if (skill.status !== 'loaded') throw noSuchSkill({ ...catalogOf([]), excluded: [skill] }, skill.name);
    provided.push(skill);
  }
  // A provided skill shadows any other of its name, so no other need be read to find it.
  const isProvided = provided.some(({ name }) => name === options.skill);
  const task = options.arguments ?? '';
  const mayMention = (word: string) => options.mentions?.includes(word) ?? true;
  const needsNoOther = isProvided && !persona && !skillWordsIn(task).some(mayMention);
  let reading: Promise<Catalog> | undefined;
  const readShared = () => (reading ??= readCatalog(context, { switchesOf: [runtime] }));
  const shared = needsNoOther ? catalogOf([]) : await readShared();
  const catalog: Catalog = { ...shared, skills: oneOfEach([...provided, ...shared.skills]) };

  const named = async (name: string, via: ChosenSkill['via']): Promise<ChosenSkill> => {
    assertRunnable(policy, [name]);
    const skill = await skillForRun(context, catalog, name, [runtime]);
    assertRunnable(policy, namesOf(skill));
    return { ...skill, via };
  };
  const runnable = (skills: readonly CatalogSkill[]) =>
    skills.filter((skill) => !layerRefusingRun(policy, namesOf(skill)));

  const isSkill = (name: string) => skillNamed(catalog, name) !== undefined;
  const isPath = (name: string) => [context.cwd, root].some((folder) => statOf(join(folder, name.slice(0, 60))));
  const mention = async (word: string): Promise<ChosenSkill[]> => {
    if (!isSkill(word) && isPath(word)) return [];
    try {
      const skill = await named(word, 'mentioned');
      if (skill.manifest.fields.hooks) context.warn(`${skill.name} is only mentioned, so its hooks do not run`);
      return [skill];
    } catch (error) {
      // A word such as `@param` is text.
      if (!hasCode(error, 'skill_not_found')) throw error;
      const near = closest(
        word,
        catalog.skills.map(({ name }) => name),
      );
      if (near) context.warn(`@${word} is no skill, so it stays text; did you mean ${near}?`);
      return [];
    }
  };

  const chosen = options.skill === undefined ? [] : [await named(options.skill, 'invoked')];
  for (const word of mentionsIn(task, isSkill).filter(mayMention)) chosen.push(...(await mention(word)));
  for (const name of persona?.skills ?? []) chosen.push(await named(name, 'attached'));
  if (options.skill === undefined) {
    const others = runnable(catalog.skills).filter(
      (skill) => skill.modelInvocable && !chosen.some(({ name }) => name === skill.name),
    );
    const { relevantSkills } = await import('./offers.ts');
    chosen.push(...relevantSkills(others, task).map((skill) => ({ ...skill, via: 'offered' as const })));
  }
  const needed = await neededSkills(chosen.filter(isWanted), new Pins(context), async (name) => {
    const skill = skillNamed(catalog, name) ?? skillNamed(await readShared(), name);
    return skill?.status === 'loaded' ? skill : undefined;
  });
  const atHand = runnable([...provided, ...needed]).map((skill) => ({ ...skill, via: 'provided' as const }));
  const neededNames = new Set(needed.map(({ name }) => name));
  return oneOfEach([...chosen, ...atHand]).map((skill) => ({ ...skill, isNeeded: neededNames.has(skill.name) }));
}

/** The skill of the shared catalog or else, as it may be a plugin's, of one of these agents' own. It throws if there is none. */
export async function skillForRun(
  context: Context,
  shared: Catalog,
  name: string,
  agents: readonly AdapterId[],
): Promise<CatalogSkill> {
  for (const agent of skillNamed(shared, name) ? [] : agents) {
    const own = await findSkill(context, name, { agent });
    if (own?.status === 'loaded') return own;
  }
  return requireSkill(shared, name);
}

export function assertRunnable(policy: Policy, names: string[]): void {
  const layer = layerRefusingRun(policy, names);
  if (!layer) return;
  throw new SkillmoatError('not_runnable', `${names[0]} is not_runnable: ${layer.path} lists it under notRunnable`, {
    kind: 'refused',
    hint: 'no flag overrides policy',
  });
}

function oneOfEach<Skill extends CatalogSkill>(skills: Skill[]): Skill[] {
  return uniqueBy(skills, ({ name }) => name);
}
