import { relative } from 'node:path';
import { runtimeIds } from '../agents/registry.ts';
import { readCatalog, type Catalog } from '../catalog/catalog.ts';
import { namesOf } from '../catalog/model.ts';
import { hasCode, messageOf, SkillmoatError } from '../error.ts';
import { loadPolicy } from '../policy/load-policy.ts';
import { layerRefusingRun, type Policy } from '../policy/policy.ts';
import type { PersonaSummary } from '../protocol/personas.ts';
import type { Context } from '../settings/context.ts';
import { findProjectRoot } from '../settings/project-root.ts';
import { skillForRun } from './plan/choose-skills.ts';
import { personaPath, personaSlugs, readPersona, type Persona } from './plan/persona.ts';

export interface PersonaOptions {
  /** By default all of the project's. */
  slugs?: readonly string[];
}

/**
 * The project's personas, each with what would keep it from running.
 *
 * @example (await listPersonas(context)).filter(({ errors }) => errors.length > 0)
 */
export async function listPersonas(context: Context, { slugs = [] }: PersonaOptions = {}): Promise<PersonaSummary[]> {
  const root = findProjectRoot(context);
  const all = personaSlugs(root);
  const wanted = slugs.length > 0 ? slugs : all;
  if (wanted.length === 0) return [];
  const [policy, catalog] = [await loadPolicy(context, root), await readCatalog(context)];

  const summarise = async (slug: string): Promise<PersonaSummary> => {
    const persona = readPersona(root, slug, all);
    const { name, role = null, runtime = null, model = null, skills, unknownProvider, oddities } = persona;
    const errors = [];
    for (const skill of skills) {
      const message = await whyNotAttached(context, { policy, catalog, persona }, skill);
      if (message) errors.push({ message, skill });
    }
    const provider = unknownProvider
      ? [`the provider ${unknownProvider} cannot run here, so the default agent does`]
      : [];
    return { slug, name, role, runtime, model, skills, errors, warnings: [...provider, ...oddities] };
  };
  const unreadable = (slug: string, error: unknown): PersonaSummary => {
    if (!hasCode(error, 'invalid_persona')) throw error;
    const path = personaPath(root, slug);
    const errors = [{ message: messageOf(error).replace(path, () => relative(root, path)) }];
    return { slug, name: slug, role: null, runtime: null, model: null, skills: [], errors, warnings: [] };
  };
  return Promise.all(wanted.map((slug) => summarise(slug).catch((error: unknown) => unreadable(slug, error))));
}

async function whyNotAttached(
  context: Context,
  { policy, catalog, persona }: { policy: Policy; catalog: Catalog; persona: Persona },
  name: string,
): Promise<string | undefined> {
  try {
    const skill = await skillForRun(context, catalog, name, persona.runtime ? [persona.runtime] : runtimeIds);
    return layerRefusingRun(policy, namesOf(skill)) && `policy lists ${name} under notRunnable`;
  } catch (error) {
    if (!(error instanceof SkillmoatError)) throw error;
    return error.message;
  }
}
