import { shortPath } from '../../files/short-path.ts';
import { formatCapability } from '../../grant/capability.ts';
import type { CurrentReview } from '../../guard/grants/current.ts';
import type { SkillGrant } from '../../guard/grants/show.ts';
import { describeAct } from '../../programs/acts.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { findingRows, levelLabel } from './report-parts.ts';

const listed = (label: string, values: readonly string[] = []) =>
  values.length > 0 ? [[style.dim(label), oneLine(listSome(values, 30))]] : [];

const scriptStates = {
  approved: style.green('approved'),
  changed: style.yellow('changed, asks again'),
  unapproved: style.dim('asks first'),
};

export function grantView(
  { name, lock, grant, disallowed, requested, scripts, unreviewed, refusal }: SkillGrant,
  { context }: { context: Context },
): string {
  const tools = !grant.tools
    ? ['any, since it declares no allowed-tools']
    : grant.tools.length > 0
      ? grant.tools
      : ['none: read-only'];
  const scriptLines =
    scripts.length > 0
      ? table(
          scripts.map(({ path, state, doubt }) => [
            oneLine(path),
            scriptStates[state] + (doubt ? style.dim(`: a script that ${doubt}`) : ''),
          ]),
        ).split('\n')
      : [];
  const rows = [
    ...listed('tools', tools),
    ...listed('strict', grant.strictTools ? ['its tools are an allow-list whenever it is loaded'] : []),
    ...listed('never', disallowed),
    ...(grant.acts ?? []).map((act, index) => [index === 0 ? style.dim('acts') : '', oneLine(describeAct(act))]),
    ...listed('commands', grant.commands),
    ...listed('hosts', grant.hosts),
    ...listed('reads', grant.reads),
    ...listed('writes', grant.writes),
    ...listed('variables', grant.env),
    ...listed('runs unasked', grant.autorun),
    ...scriptLines.map((line, index) => [index === 0 ? style.dim('scripts') : '', line]),
    ...listed('sandbox', grant.sandbox ? ['required: its scripts run only through `skillmoat exec`'] : []),
    ...listed('not approved here', requested.map(formatCapability)),
    ...listed('not reviewed', unreviewed),
  ];
  const heading = `${style.bold(oneLine(name))} ${style.dim(lock ? `granted in ${shortPath(context, lock)}` : 'granted on this machine only')}`;
  const pending =
    requested.length + unreviewed.length > 0 &&
    `\`skillmoat grant ${oneLine(name)} --current\` reviews and approves the rest.`;
  return [
    `${heading}\n${table(rows, '  ')}`,
    refusal ? style.red(oneLine(refusal.replace('. The user can ', '. You can '))) : pending,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function currentReviewView({ name, changed, added, report, gains, lifted }: CurrentReview): string {
  const facts = [
    ...listed('changed', changed),
    ...listed('added', added),
    ...listed('gains', gains.map(formatCapability)),
    ...listed('drops', lifted),
  ];
  return [
    `${style.bold(oneLine(name))} as it is now: ${levelLabel(report.verdict)}`,
    table(facts, '  '),
    findingRows(report.findings),
  ]
    .filter(Boolean)
    .join('\n');
}
