import { relative } from 'node:path';
import type { InProject } from '../../install/commands/recursive.ts';
import type { Context } from '../../settings/context.ts';
import { findProjectRoot } from '../../settings/project-root.ts';
import { groupBy } from '../../text/order.ts';
import { oneLine } from '../../text/printable.ts';
import { style } from '../terminal/style.ts';

/** A view of one project's results, repeated under a heading for each project of a `--recursive` command. */
export function byProject<Result, Invocation extends { context: Context }>(
  view: (results: Result[], invocation: Invocation) => string,
): (results: InProject<Result>[], invocation: Invocation) => string {
  return (results, invocation) => {
    if (results[0]?.project === undefined) return view(results, invocation);
    const root = findProjectRoot(invocation.context);
    return [...groupBy(results, ({ project }) => relative(root, project!) || '.')]
      .map(([label, own]) => `${style.bold(`In ${oneLine(label)}`)}\n${view(own, invocation)}`)
      .join('\n\n');
  };
}
