import { shortPath } from '../../files/short-path.ts';
import { capabilityInWords } from '../../grant/capability-words.ts';
import { capabilitiesOf } from '../../grant/grant.ts';
import type { CurrentReview } from '../../guard/grants/current.ts';
import type { SkillGrant } from '../../guard/grants/show.ts';
import { capabilityStatements, summarise } from '../../review/wording/statements.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { listSome } from '../../text/wording.ts';
import { style } from '../terminal/style.ts';
import { table } from '../terminal/table.ts';
import { levelLabel, statementView, summaryView } from './report-parts.ts';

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
          scripts.map(({ path, state, concern }) => [
            oneLine(path),
            scriptStates[state] + (concern ? style.dim(`: a script that ${concern}`) : ''),
          ]),
        ).split('\n')
      : [];
  const rows = [
    ...listed('tools', tools),
    ...listed('strict', grant.strictTools ? ['its tools are an allow-list whenever it is loaded'] : []),
    ...listed('never', disallowed),
    ...scriptLines.map((line, index) => [index === 0 ? style.dim('scripts') : '', line]),
    ...listed('sandbox', grant.sandbox ? ['required: its scripts run only through `skillmoat exec`'] : []),
    ...listed('not approved here', requested.map(capabilityInWords)),
    ...listed('not reviewed', unreviewed),
  ];
  const capabilities = capabilitiesOf(grant).filter(({ kind }) => kind !== 'tool' && kind !== 'script');
  // Every value is listed as it is, since `revoke` takes it so.
  const sentences = capabilityStatements({ capabilities }).map((each) => statementView({ ...each, most: Infinity }));
  const heading = `${style.bold(oneLine(name))} ${style.dim(lock ? `granted in ${shortPath(context, lock)}` : 'granted on this machine only')}`;
  const pending =
    requested.length + unreviewed.length > 0 &&
    `\`skillmoat grant ${oneLine(name)} --current\` reviews and approves the rest.`;
  return [
    [heading, ...sentences, table(rows, '  ')].join('\n'),
    refusal ? style.red(oneLine(refusal.replace('. The user can ', '. You can '))) : pending,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function currentReviewView({ name, changed, added, report, gains, lifted }: CurrentReview): string {
  const facts = [
    ...listed('changed', changed),
    ...listed('added', added),
    ...listed('gains', gains.map(capabilityInWords)),
    ...listed('drops', lifted),
  ];
  return [
    `${style.bold(oneLine(name))} as it is now: ${levelLabel(report.verdict)}`,
    summaryView(summarise(report)),
    table(facts, '  '),
  ]
    .filter(Boolean)
    .join('\n');
}
