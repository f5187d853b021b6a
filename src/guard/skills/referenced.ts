import { basename } from 'node:path';
import { hasManifest, readManifestText } from '../../agents/candidates.ts';
import { adapterOf } from '../../agents/registry.ts';
import { winnerAmong } from '../../catalog/account-skills.ts';
import { activationText } from '../../catalog/activation.ts';
import { findSkill, readCatalog, skillNamed, type Catalog } from '../../catalog/catalog.ts';
import { realPath } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { parseManifest } from '../../skill/manifest/manifest.ts';
import { currentRun } from '../run-settings.ts';
import type { SkillReferences } from './snapshot.ts';

const inAgentFolder = /\/\.[\w-]+\/skills\//;

interface ReferencedSkill {
  path: string;
  name: string;
  /** Its text, where the agent will load no skill of this name since it has several. */
  withheldText?: string;
}

/** The skills that a hook's names and paths stand for. Built-in commands and other files named SKILL.md stand for none. */
export async function referencedSkills(context: Context, references: SkillReferences): Promise<ReferencedSkill[]> {
  const { agent, folders = [], certain, subagent } = references;
  const ownCatalog = await adapterOf(agent).catalog();
  const preloaded = subagent ? ownCatalog.preloadedBy?.(context, subagent) : undefined;
  const names = [...(references.names ?? []), ...(preloaded ?? [])];
  const { clashLoadsNone } = adapterOf(agent).hook;
  const mounted = (currentRun(context)?.skills ?? []).map(({ name, folder }) => ({ name, path: folder }));
  let catalog: Catalog | undefined;
  const whole = async () => (catalog ??= await readCatalog(context, { agent }));

  const seen: ReferencedSkill[] = [];
  for (const name of names) {
    // A prompt can hold many words that start with `$`, and each miss would read every manifest again.
    const listed = names.length > 1 ? skillNamed(await whole(), name) : await findSkill(context, name, { agent });
    const bare = name.slice(name.indexOf(':') + 1);
    const forRun = mounted.find((skill) =>
      [skill.name, basename(skill.path)].some((own) => own === name || own === bare),
    );
    const rivals = listed && clashLoadsNone ? (await whole()).skills.filter((skill) => skill.name === listed.name) : [];
    if (rivals.length > 1) {
      const winner = winnerAmong(rivals);
      const manifest = { ...winner.manifest, inputSchema: undefined };
      seen.push({ ...winner, withheldText: activationText({ ...winner, manifest }, '') });
      continue;
    }
    const found = listed ? [listed].filter(({ status }) => status === 'loaded') : forRun ? [forRun] : undefined;
    // `plugin:name` always picks the mounted skill, whatever the repository holds.
    if (forRun && bare !== name) seen.push(forRun);
    seen.push(...(found ?? ownCatalog.unlisted?.(context, name).map((path) => ({ path, name })) ?? []));
  }
  const served = references.served && (await findSkill(context, references.served));
  if (served && served.status === 'loaded') seen.push(served);
  for (const path of folders.filter(hasManifest)) {
    const real = realPath(path);
    const isSkill = certain || inAgentFolder.test(path) || mounted.some((skill) => skill.path === real);
    if (isSkill) seen.push({ path, name: parseManifest(readManifestText(path) ?? '').name ?? basename(path) });
    else seen.push(...(await whole()).skills.filter((skill) => skill.realPath === real));
  }
  return seen;
}
