import { asList, mappingOf } from '../../text/record.ts';
import type { Bundle } from '../bundle.ts';
import { manifestOf } from '../bundle.ts';
import { codexMetadataPath, parseCodexMetadata } from '../manifest/codex-metadata.ts';
import { manifestName } from '../manifest/manifest.ts';
import { pluginServers, skillsInPlugin } from '../plugin.ts';
import { surroundingsIn } from '../references/surroundings.ts';
import { weighTool } from '../references/weigh.ts';
import { npmPackages } from './npm.ts';
import { distinctPrerequisites, type Prerequisite } from './prerequisite.ts';
import { pythonPackages } from './python.ts';

/** A command or variable that a scan saw in use. */
export interface Use {
  kind: string;
  value: string;
  file: string;
}

const telling =
  /^(?:SKILL\.md|agents\/openai\.yaml|.*\.(?:py|[cm]?[jt]s)|(?:.*\/)?(?:requirements\.txt|package\.json))$/;
/** Examples for the user's project, and the skill's own tests. */
const neverRun = /(^|\/)(node_modules|tests?|evals?|examples?|templates?|assets|references?)\/|(^|\/)test_|[._]test\./;
const windowsScript = /\.(bat|cmd|ps1)$/i;
const programName = /^[a-z][\w+-]*$/i;
/** A skill can do without most variables that it reads, but not without its credentials. */
const credentialVariable = /^[A-Z][A-Z\d_]*_(KEY|TOKEN|SECRET|PASSWORD)$/;
/** `${NAME:-default}` needs no setting, and Claude Code sets its own. */
const requiredVariable = /\$\{(?!CLAUDE_)([A-Z][A-Z\d_]*)\}/g;
const mcpTool = /(["'])?\bmcp__([A-Za-z\d][\w-]*?)__[\w*]/g;

/** What a skill needs on the machine, from its files and from the `uses` that a scan found in them. */
export function findPrerequisites(bundle: Bundle, uses: readonly Use[]): Prerequisite[] {
  const texts = new Map(
    bundle.files
      .filter(({ path }) => telling.test(path) && !neverRun.test(path))
      .map(({ path, bytes }) => [path, new TextDecoder().decode(bytes)]),
  );
  // The skill's other documents tell of much that it may never come to.
  const used = uses.flatMap(({ kind, value: name, file }): Prerequisite[] => {
    if (neverRun.test(file) || (file.endsWith('.md') && file !== manifestName)) return [];
    if (windowsScript.test(file) && process.platform !== 'win32') return [];
    if (kind === 'command' && programName.test(name)) return [{ kind: 'program', name, file }];
    return kind === 'env' && credentialVariable.test(name) ? [{ kind: 'variable', name, file }] : [];
  });
  const paths = bundle.files.map(({ path }) => path);
  return distinctPrerequisites([
    ...declared(bundle),
    ...used,
    ...pythonPackages(texts, paths),
    ...npmPackages(texts),
    ...mcpServers(texts),
    ...ofPluginParts(bundle, uses),
  ]);
}

/** What each skill of a plugin needs, and the variables that its servers are started with. It brings those servers itself. */
function ofPluginParts(bundle: Bundle, uses: readonly Use[]): Prerequisite[] {
  const servers = pluginServers(bundle);
  const ofSkills = skillsInPlugin(bundle.files).flatMap(({ folder, files }) => {
    if (neverRun.test(`${folder}/`)) return [];
    const own = uses.flatMap((use) => (use.file === `${folder}/${manifestName}` ? { ...use, file: manifestName } : []));
    const instructions = files.filter(({ path }) => path === manifestName);
    return findPrerequisites({ ...bundle, files: instructions }, own)
      .filter(({ kind, name }) => kind !== 'mcp' || !servers.some((server) => `_${name}`.endsWith(`_${server.name}`)))
      .map((found) => ({ ...found, file: `${folder}/${found.file}` }));
  });
  const variables = servers.flatMap(({ file, settings }) =>
    Array.from(JSON.stringify(settings).matchAll(requiredVariable), ([, name]): Prerequisite => ({
      kind: 'variable',
      name: name!,
      file,
    })),
  );
  return [...ofSkills, ...variables];
}

/** `requires: { bins, env }`, at the top of the frontmatter or under a key of `metadata`. */
function declared(bundle: Bundle): Prerequisite[] {
  const { fields } = manifestOf(bundle);
  const places = [fields, fields.metadata, ...Object.values(mappingOf(fields.metadata))];
  return places.flatMap((place) => {
    const { bins, env } = mappingOf(mappingOf(place).requires);
    const named = (kind: Prerequisite['kind'], list: unknown) =>
      asList(list).flatMap((name) =>
        typeof name === 'string' && programName.test(name) ? { kind, name, file: manifestName } : [],
      );
    return [...named('program', bins), ...named('variable', env)];
  });
}

function mcpServers(texts: ReadonlyMap<string, string>): Prerequisite[] {
  const metadata = texts.get(codexMetadataPath);
  const listed = (metadata ? parseCodexMetadata(metadata).tools : []).flatMap(({ type, value, url }): Prerequisite[] =>
    type === 'mcp' && value ? [{ kind: 'mcp', name: value, file: codexMetadataPath, url }] : [],
  );
  const text = texts.get(manifestName) ?? '';
  const surroundingsOf = surroundingsIn(text);
  const called = [...text.matchAll(mcpTool)].filter(
    ({ 0: tool, 1: quote, index }) => weighTool(surroundingsOf(index, index + tool.length), !!quote) !== 'mention',
  );
  return [...listed, ...called.map(({ 2: name }): Prerequisite => ({ kind: 'mcp', name: name!, file: manifestName }))];
}
