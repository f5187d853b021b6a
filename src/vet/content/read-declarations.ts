import { parseFrontmatter } from '../../skill/manifest/frontmatter.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import type { Passage } from '../prose/passage.ts';
import { checkDeclaration } from '../rules/declarations.ts';
import { checkEntryPoint } from '../rules/entry-points.ts';
import { checkHooks } from '../rules/frontmatter.ts';
import { checkBody } from '../rules/skill-body.ts';
import type { BundleReader } from './reader.ts';

/** Claude Code loads these like a SKILL.md: the first always, the second if the folder is a plugin. */
const nestedSkill = /(?:^|\/)\.claude\/(?:skills|commands|agents)\/.*\.md$/;
const pluginSkill = /^(?:skills\/[^/]+\/SKILL|(?:commands|agents)\/.*)\.md$/;
const declaration =
  /(?:^|\/)(?:package\.json|\.mcp\.json|\.claude\/settings(?:\.local)?\.json|\.(?:cursor|codex)\/(?:mcp|hooks)\.json|\.vscode\/tasks\.json)$|^agents\/openai\.yaml$/i;
const pluginDeclaration = /^(?:\.claude-plugin\/plugin|\.lsp|settings|(?:hooks|monitors)\/[^/]+)\.json$/i;

/** Checks what a text file makes an agent or another tool do unasked. Returns whether the file itself is run so. */
export async function readDeclarations({ evidence, isPlugin }: BundleReader, passage: Passage): Promise<boolean> {
  const { file, text } = passage;
  if (file === manifestName) checkBody(evidence, passage);
  else if (nestedSkill.test(file) || (isPlugin && pluginSkill.test(file))) {
    checkBody(evidence, passage);
    checkHooks(evidence, file, parseFrontmatter(text));
  } else if (declaration.test(file) || (isPlugin && pluginDeclaration.test(file))) {
    await checkDeclaration(evidence, passage);
  }
  return checkEntryPoint(evidence, passage);
}
