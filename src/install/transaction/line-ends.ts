import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readFolder, readText, statOf } from '../../files/read.ts';
import type { Replacement } from '../../files/write-atomically.ts';

const rule = '* -text';
const ours = `# Skills are pinned by their bytes, so git must not convert their line ends.\n${rule}\n`;

/** A `.gitattributes` for each folder of copies that lacks our rule, so that `core.autocrlf` cannot alter a committed copy. */
export function attributeFiles(copies: readonly string[]): Replacement[] {
  return attributePaths(copies).flatMap((path) => {
    if (statOf(path)?.isFile() === false) return [];
    const text = readText(path) ?? '';
    return text.split(/\r?\n/).includes(rule)
      ? []
      : [{ path, text: text.replace(/[^\n]$/, '$&\n') + ours, durable: false }];
  });
}

/** Deletes our `.gitattributes` where no skill is left beside it. */
export function removeIdleAttributes(emptied: readonly string[]): void {
  for (const path of attributePaths(emptied))
    if (readFolder(dirname(path)).length === 1 && readText(path) === ours) rmSync(path);
}

function attributePaths(skills: readonly string[]): string[] {
  return [...new Set(skills.map((path) => dirname(path)))].map((folder) => join(folder, '.gitattributes'));
}
