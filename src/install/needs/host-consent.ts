import type { Context } from '../../settings/context.ts';
import type { Consent } from '../consent.ts';

/** A context in which `--accept`, or a person's yes, lets a submodule or large file be fetched from another host. */
export function approvingHosts(context: Context, { accept, force, prompter }: Consent): Context {
  return {
    ...context,
    approveHost: async (question) => Boolean(accept || force || (await prompter?.confirm(question))),
  };
}
