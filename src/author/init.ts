import { basename, dirname, join, relative, resolve } from 'node:path';
import { SkillmoatError, usageError } from '../error.ts';
import { readFolder, statOf } from '../files/read.ts';
import { removeDeadDrafts, writeAtomically } from '../files/write-atomically.ts';
import type { Context } from '../settings/context.ts';
import { starterTests } from '../skill/evals/template.ts';
import { isManifestName, manifestName } from '../skill/manifest/manifest.ts';
import { oneLine } from '../text/printable.ts';
import { lengthOf } from './checks/remark.ts';
import { nameFaults } from './checks/specification.ts';

export interface InitOptions {
  /** The new skill's folder, whose last part is its name. By default, the working folder. */
  path?: string;
  description?: string;
  /** Write only the starter tests, for a skill that is there already. */
  evals?: boolean;
}

/**
 * Writes a SKILL.md that validates, and starter tests. It never overwrites a file.
 *
 * @example init(context, { path: 'skills/release-notes' }).path // 'skills/release-notes/SKILL.md'
 */
export function init(context: Context, options: InitOptions = {}): { name: string; path: string; tests: string[] } {
  const folder = resolve(context.cwd, options.path ?? '.');
  const name = basename(folder);
  const existing = readFolder(folder).find((entry) => isManifestName(entry.name))?.name;
  const path = relative(context.cwd, join(folder, existing ?? manifestName));
  if (options.evals) {
    if (!existing)
      throw new SkillmoatError('skill_not_found', `there is no ${path}`, {
        hint: 'leave out --evals to start a skill',
      });
    const tests = writeTests(context, folder, name);
    if (tests.length === 0)
      throw new SkillmoatError('tests_exist', `${name} has its test files already, and they were left as they are`);
    return { name, path, tests };
  }
  if (existing) throw new SkillmoatError('skill_exists', `${path} already exists, and was left as it is`);

  const faults = nameFaults(name);
  if (faults.length > 0) {
    const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const better = nameFaults(words.join('-')).length === 0 ? words.join('-') : 'my-skill';
    const message = `a skill is named after its folder, and the name "${oneLine(name)}" ${faults.join(' and ')}`;
    throw usageError(message, `run \`skillmoat init ${better}\``);
  }
  const description = options.description?.trim() || 'Say what this skill does. Use when the user asks for that.';
  if (lengthOf(description) > 1024) throw usageError('the description is over the limit of 1024 characters');

  // SKILL.md goes last, so that a second try finishes an interrupted one.
  const tests = writeTests(context, folder, name);
  removeDeadDrafts(folder, manifestName);
  writeAtomically(join(folder, manifestName), template(name, description));
  return { name, path, tests };
}

function writeTests(context: Context, folder: string, name: string): string[] {
  return Object.entries(starterTests(name)).flatMap(([file, text]) => {
    const path = join(folder, file);
    if (statOf(path)) return [];
    removeDeadDrafts(dirname(path), basename(path));
    writeAtomically(path, text);
    return relative(context.cwd, path);
  });
}

function template(name: string, description: string): string {
  return `---
name: ${yamlText(name)}
description: ${yamlText(description)}
---

# ${name}

Say what the agent should achieve, and what it cannot know without this skill.

## Steps

1. Give each step as an instruction.
2. Say how to check the result.

## Example

Show one request and the result that you expect.
`;
}

/** Quotes text unless every version of YAML reads it as that same text. */
function yamlText(text: string): string {
  const plain = /^\p{L}[\p{L}\p{N} .,'()/-]*$/u.test(text) && !/^(true|false|null|yes|no|on|off|y|n)$/i.test(text);
  return plain ? text : JSON.stringify(text);
}
