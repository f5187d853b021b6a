import { adapterOf, type AdapterId } from '../agents/registry.ts';
import { projectScope } from '../project/scope.ts';
import type { Context } from '../settings/context.ts';

/** The names of the skills that an agent's settings switch off in any of these projects. */
export async function switchedOffIn(context: Context, agent: AdapterId, ...roots: string[]): Promise<string[]> {
  const reader = await adapterOf(agent).switches?.reader();
  const names = [];
  for (const root of roots) names.push(...((await reader?.offIn(context, projectScope(context, root))) ?? []));
  return names;
}
