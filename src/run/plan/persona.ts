import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { headlessOf, runtimeIds, type AdapterId } from '../../agents/registry.ts';
import { SkillmoatError } from '../../error.ts';
import { isInside, readFolder, readText, realPath } from '../../files/read.ts';
import { parseFrontmatter } from '../../skill/manifest/frontmatter.ts';
import { closest } from '../../text/closest.ts';
import { isTextList } from '../../text/record.ts';
import { listSome } from '../../text/wording.ts';

export interface Persona {
  slug: string;
  /** Who the agent is to be: its name, role and the file's body. */
  instructions: string;
  /** Attached to each of its runs. */
  skills: string[];
  /** From `provider`. It picks among the user's own agents, and never names a program. */
  runtime: AdapterId | undefined;
  /** A `provider` that is no runtime of ours. */
  unknownProvider: string | undefined;
  model: string | undefined;
}

/** Reads the project's `.agents/<slug>/persona.md`. */
export function readPersona(projectRoot: string, slug: string): Persona {
  const folder = join(projectRoot, '.agents');
  const pathOf = (name: string) => join(folder, name, 'persona.md');
  const slugs = readFolder(folder)
    .map(({ name }) => name)
    .filter((name) => existsSync(pathOf(name)));
  if (!slugs.includes(slug)) {
    const near = closest(slug, slugs);
    const others = slugs.length > 0 ? `the personas are ${listSome(slugs)}` : `write ${pathOf(slug)}`;
    throw new SkillmoatError('persona_not_found', `this project has no persona named ${slug}`, {
      hint: near ? `did you mean ${near}?` : others,
    });
  }

  const path = pathOf(slug);
  const invalid = (problem: string) => new SkillmoatError('invalid_persona', `${path} ${problem}`);
  if (!isInside(projectRoot, realPath(path))) throw invalid('is a link that leaves the project');
  const text = readText(path) ?? '';
  if (!text.trim()) throw invalid('is empty');
  if (text.includes('\0')) throw invalid('is not UTF-8 text; save it as UTF-8, not UTF-16');
  const { fields, body, present } = parseFrontmatter(text.replace(/\r\n?/g, '\n'));
  if (!present && /^\s*---/.test(text)) throw invalid('has frontmatter that no line of --- closes');

  const field = (key: string) => (typeof fields[key] === 'string' && fields[key].trim()) || undefined;
  const listed = field('skills') ?? fields.skills ?? [];
  const skills = typeof listed === 'string' ? listed.split(/[\s,]+/) : listed;
  if (!isTextList(skills)) throw invalid('must list names under `skills`');
  const [provider, role] = [field('provider'), field('role')];
  const runtime = runtimeIds.find((id) => headlessOf(id).providers.test(provider ?? ''));
  return {
    slug,
    instructions: `You are ${field('name') ?? slug}.${role ? ` Your role: ${role}` : ''}\n\n${body.trim()}`,
    skills: skills.map((name) => name.trim().replace(/^@/, '')).filter(Boolean),
    runtime,
    unknownProvider: runtime ? undefined : provider,
    model: field('model'),
  };
}
