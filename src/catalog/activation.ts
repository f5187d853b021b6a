import { SkillmoatError } from '../error.ts';
import { checkArguments, describeInputs, substituteArguments } from '../skill/manifest/arguments.ts';
import type { CatalogSkill } from './model.ts';

/**
 * What a model is given when Skillmoat, not its agent, starts a skill. Load-time commands stay text. It throws
 * `invalid_arguments` if the arguments do not fit the skill's `input-schema`.
 */
export function activationText(
  { name, path, manifest }: Pick<CatalogSkill, 'name' | 'path' | 'manifest'>,
  args: string,
): string {
  const { body, disallowedTools, fields, inputSchema = [] } = manifest;
  const { values, problems } = checkArguments(inputSchema, args);
  if (problems.length > 0)
    throw new SkillmoatError(
      'invalid_arguments',
      `${problems.join('; ')}. Usage: ${name} ${describeInputs(inputSchema)}`,
      { kind: 'usage' },
    );
  return [
    `Base directory for this skill: ${path}`,
    substituteArguments(body, args, path).trim(),
    Object.keys(values).length > 0 && `Inputs: ${JSON.stringify(values)}`,
    disallowedTools.length > 0 && `Do not use these tools for this skill: ${disallowedTools.join(', ')}`,
    /(^|\s)!`|```!/.test(body) && 'Commands marked with ! above were not run when this skill was loaded.',
    fields.hooks && "This skill's hooks are not running. Do not count on them.",
  ]
    .filter(Boolean)
    .join('\n\n');
}
