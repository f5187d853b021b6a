import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { targetOf } from '../../agents/candidates.ts';
import { headlessOf, runtimeIds, type AdapterId } from '../../agents/registry.ts';
import { SkillmoatError } from '../../error.ts';
import { isInside, readFolder, readText, realPath } from '../../files/read.ts';
import { parseFrontmatter } from '../../skill/manifest/frontmatter.ts';
import { closest } from '../../text/closest.ts';
import { byteOrder } from '../../text/order.ts';
import { isTextList } from '../../text/record.ts';
import { listSome } from '../../text/wording.ts';

const misreadings = ['invalid-yaml', 'duplicate-key'];
const nearlySkills = /^skil+s?$/i;

export interface Persona {
  slug: string;
  name: string;
  role: string | undefined;
  /** Who the agent is to be: its name, role and the file's body. */
  instructions: string;
  /** Attached to each of its runs. */
  skills: string[];
  /** From `provider`. It picks among the user's own agents, and never names a program. */
  runtime: AdapterId | undefined;
  /** A `provider` that is no runtime of ours. */
  unknownProvider: string | undefined;
  model: string | undefined;
  /** What is odd in its frontmatter, although it can be read. */
  oddities: string[];
}

export const personasFolder = '.agents';
export const personaFileName = 'persona.md';

export function personaPath(projectRoot: string, slug: string): string {
  return join(projectRoot, personasFolder, slug, personaFileName);
}

export function personaSlugs(projectRoot: string): string[] {
  return readFolder(join(projectRoot, personasFolder))
    .map(({ name }) => name)
    .filter((slug) => existsSync(personaPath(projectRoot, slug)))
    .sort(byteOrder);
}

/** Reads the project's `.agents/<slug>/persona.md`. */
export function readPersona(projectRoot: string, slug: string, slugs = personaSlugs(projectRoot)): Persona {
  const path = personaPath(projectRoot, slug);
  if (!slugs.includes(slug)) {
    const near = closest(slug, slugs);
    const others = slugs.length > 0 ? `the personas are ${listSome(slugs)}` : `write ${path}`;
    throw new SkillmoatError('persona_not_found', `this project has no persona named ${slug}`, {
      hint: near ? `did you mean ${near}?` : others,
    });
  }

  const invalid = (problem: string) => new SkillmoatError('invalid_persona', `${path} ${problem}`);
  if (!isInside(projectRoot, realPath(path))) throw invalid('is a link that leaves the project');
  if (!targetOf(path)?.isFile()) throw invalid('is not a file');
  const text = readText(path) ?? '';
  if (!text.trim()) throw invalid('is empty');
  if (text.includes('\0')) throw invalid('is not UTF-8 text; save it as UTF-8, not UTF-16');
  const { fields, body, present, problems } = parseFrontmatter(text.replace(/\r\n?/g, '\n'));
  if (!present && /^\s*---/.test(text)) throw invalid('has frontmatter that no line of --- closes');

  const field = (key: string) => (typeof fields[key] === 'string' && fields[key].trim()) || undefined;
  const listed = field('skills') ?? fields.skills ?? [];
  if (typeof listed === 'string' && listed.startsWith('['))
    throw invalid('has a list under `skills` that is not valid YAML');
  const skills = typeof listed === 'string' ? listed.split(/[\s,]+/) : listed;
  if (!isTextList(skills)) throw invalid('must list names under `skills`');
  const [name, provider, role] = [field('name') ?? slug, field('provider'), field('role')];
  const runtime = runtimeIds.find((id) => headlessOf(id).providers.test(provider ?? ''));
  return {
    slug,
    name,
    role,
    instructions: `You are ${name}.${role ? ` Your role: ${role}` : ''}\n\n${body.trim()}`,
    skills: skills.map((name) => name.trim().replace(/^@/, '')).filter(Boolean),
    runtime,
    unknownProvider: runtime ? undefined : provider,
    model: field('model'),
    oddities: [
      ...problems.flatMap(({ code, line, message }) => (misreadings.includes(code) ? `line ${line}: ${message}` : [])),
      ...Object.keys(fields).flatMap((key) =>
        key !== 'skills' && nearlySkills.test(key) ? `\`${key}\` attaches nothing; write \`skills\`` : [],
      ),
    ],
  };
}
