import type { Bundle } from '../../skill/bundle.ts';
import { isRecord, parseJson } from '../../text/record.ts';
import { runsUnasked, takeCommands } from '../content/declared-commands.ts';
import { quote, type Evidence } from '../evidence.ts';
import type { Passage } from '../prose/passage.ts';
import { entryPoint } from './entry-points.ts';
import { defineRule } from './rule.ts';
import { unreadableFile } from './unreadable.ts';

export const pluginFolder = defineRule('plugin-folder', 'consent', {
  title: 'The skill is also a plugin',
  why: "Claude Code starts a plugin's hooks and servers in every session, even if the skill is never used. A plugin with neither is a notice.",
  advice: 'Read its hooks and servers before you accept.',
});

export const toolDependency = defineRule('tool-dependency', 'consent', {
  title: 'The skill asks the agent to start a server',
  why: 'Codex offers to set up the MCP servers in `agents/openai.yaml`. One with a command is a program on your machine.',
  advice: 'Read the command before you accept.',
});

const lifecycle = /^(?:(?:pre|post)?(?:install|prepare)|prepublish|dependencies)$/;
/** Keys of `plugin.json` that start nothing. */
const descriptiveKey =
  /^(?:\$schema|name|displayName|version|description|author|homepage|repository|license|keywords|category|tags|skills)$/;
/** What Claude Code starts, or puts on PATH, from a plugin whose manifest does not mention it. */
const activePart = /^(?:(?:hooks|monitors)\/[^/]+\.json|\.(?:mcp|lsp)\.json|settings\.json|bin\/.+)$/i;

/** Reports a skill whose folder is also a plugin, and returns whether it is. */
export function checkPlugin(evidence: Evidence, files: Bundle['files']): boolean {
  const manifest = files.find(({ path }) => path.toLowerCase() === '.claude-plugin/plugin.json');
  if (!manifest) return false;
  const place = { file: manifest.path, line: 1 };
  const fields = parseJson(new TextDecoder().decode(manifest.bytes));
  const onlyDescribes = isRecord(fields) && Object.keys(fields).every((key) => descriptiveKey.test(key));
  const isActive = !onlyDescribes || files.some(({ path }) => activePart.test(path));
  if (isActive) evidence.can('autorun', 'plugin', place);
  evidence.find(pluginFolder, place, 'makes Claude Code load the folder as a plugin', isActive ? 'consent' : 'notice');
  return true;
}

/** Reads a file that declares commands for a tool to run: package.json, hooks, MCP servers or editor tasks. */
export async function checkDeclaration(evidence: Evidence, passage: Passage): Promise<void> {
  const { file, text } = passage;
  if (file.endsWith('.yaml')) return checkCodexTools(evidence, passage);
  const value = await parseDeclaration(evidence, passage);
  const placeOf = (word: string) => passage.at(Math.max(text.indexOf(`"${word}"`), 0));
  const report = (word: string, message: string) => {
    evidence.can('autorun', file, placeOf(word));
    evidence.find(entryPoint, placeOf(word), message);
  };

  if (/package\.json$/i.test(file)) {
    const scripts = isRecord(value) && isRecord(value.scripts) ? Object.entries(value.scripts) : [];
    for (const [name, command] of scripts) {
      if (typeof command !== 'string') continue;
      if (!lifecycle.test(name)) {
        evidence.analyse({ ...placeOf('scripts'), language: 'shell', text: command, origin: 'fence' });
        continue;
      }
      report(name, `\`npm install\` runs its ${name} script, ${quote(command)}`);
      runsUnasked(evidence, placeOf(name), command);
    }
  } else if (!file.endsWith('tasks.json') || /folderOpen|\\u/.test(text)) {
    const [first] = takeCommands(evidence, placeOf('command'), value);
    if (first) report('command', `an agent or editor that loads it runs ${quote(first)}`);
  }
}

async function checkCodexTools(evidence: Evidence, passage: Passage): Promise<void> {
  // Most of these files only name an icon and a prompt, which is not worth loading a YAML parser for.
  if (!/dependencies|\\/.test(passage.text)) return;
  const { tools } = (await import('../../skill/manifest/codex-metadata.ts')).parseCodexMetadata(passage.text);
  const place = passage.at(Math.max(passage.text.indexOf('dependencies'), 0));
  for (const command of takeCommands(evidence, place, tools)) {
    evidence.can('autorun', passage.file, place);
    evidence.find(toolDependency, place, `depends on a server started with ${quote(command)}`);
  }
}

async function parseDeclaration(evidence: Evidence, passage: Passage): Promise<unknown> {
  const { parse } = await import('jsonc-parser');
  try {
    return parse(passage.text, [], { allowTrailingComma: true });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    evidence.find(unreadableFile, passage.at(0), 'is nested too deeply');
    return undefined;
  }
}
