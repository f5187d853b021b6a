import * as z from 'zod/mini';
import { SkillmoatError, usageError } from '../error.ts';
import { gitHubRepository } from '../git/github-repository.ts';
import type { Context } from '../settings/context.ts';
import { readUserSettings, userSettingsPath } from '../settings/settings-file.ts';

/** A GitHub repository that collects skills. */
export interface Registry {
  /** `HOST/OWNER/NAME`, as `gh` takes it. */
  repository: string;
  /** Where git reaches it. */
  url: string;
}

/** The registry that is named, else the one in `SKILLMOAT_REGISTRY`, else the user's setting `publish.registry`. */
export async function chooseRegistry(context: Context, named?: string): Promise<Registry> {
  const spelling = named || defaultRegistry(context);
  if (!spelling) {
    const hint = `pass --registry OWNER/REPO, or set publish.registry in ${userSettingsPath(context)}; for a team's directory, run \`skillmoat login URL\``;
    throw usageError('no registry is chosen to publish to', hint);
  }
  if (spelling.includes(':') && !spelling.startsWith('-')) {
    const repository = await gitHubRepository(context.env, spelling);
    if (repository) return { repository, url: spelling };
    throw new SkillmoatError(
      'not_github',
      `${spelling} is not a GitHub repository, so no pull request can be opened there`,
    );
  }
  const [, host, name] = /^(?:(\w[\w.-]*)\/)?(\w[\w-]*\/[\w.-]+?)(?:\.git)?$/.exec(spelling) ?? [];
  if (!name) throw usageError(`"${spelling}" is not a repository`, 'name the registry as OWNER/REPO or by its URL');
  const repository = `${host ?? (context.env.GH_HOST || 'github.com')}/${name}`;
  return { repository, url: `https://${repository}.git` };
}

export function defaultRegistry(context: Context): string | undefined {
  return (
    context.env.SKILLMOAT_REGISTRY ||
    readUserSettings(context, 'publish', z.object({ registry: z.optional(z.string()) })).registry
  );
}
