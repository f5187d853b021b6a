import '../../skill/report.css';
import { useMemo } from 'react';
import type { Run } from '../../../../src/protocol/runs.ts';
import { count } from '../../../../src/text/wording.ts';
import { Badge, Callout } from '../../components/badge.tsx';
import { Part } from '../../components/page.tsx';
import { Prose } from '../../components/wording.tsx';
import { Diff, type FileChange } from '../../skill/diff.tsx';
import { Markdown } from '../../skill/markdown.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { unquotePath } from './quoted-path.ts';

/** Each part appears once the run has something for it. */
export function RunResults({ run }: { run: Run }) {
  const { status, report, reportTruncated, denials, denialCount, patch, changedFileCount } = run;
  const files = useMemo(() => filesOf(patch), [patch]);
  const unwritten = run.expectedFiles.filter((expected) => expected.files.length === 0);
  return (
    <>
      {report.trim() && (
        <Part title={status === 'succeeded' ? 'Report' : 'Last text'}>
          <div className="run-report panel">
            <Markdown text={report} />
          </div>
          {reportTruncated && <small>It is cut here. All of it is in the run's folder on the runner.</small>}
        </Part>
      )}
      {status === 'succeeded' && unwritten.length > 0 && (
        <Callout tone="warning" title="The skill did not write all that it promises">
          <Plain text={unwritten.map(({ name, pattern }) => `${name}: ${pattern ?? 'a file'}`).join('\n')} />
        </Callout>
      )}
      {denialCount > 0 && (
        <Part title={count(denialCount, 'denial')}>
          <ul className="findings panel">
            {denials.map(({ by, call, reason }, index) => (
              <li key={index} data-tone="bad">
                <div className="denied">
                  <Badge tone="bad">{by}</Badge>{' '}
                  <code>
                    <Plain text={call} />
                  </code>
                </div>
                <small>
                  <Prose text={reason} />
                </small>
              </li>
            ))}
          </ul>
        </Part>
      )}
      {changedFileCount > 0 && (
        <Part title={`${count(changedFileCount, 'file')} changed`}>
          {run.patchTruncated && (
            <Callout tone="warning" title="The diff is cut short">
              All of it is in {run.pullRequest ? 'the pull request' : "the run's folder on the runner"}. It changes{' '}
              <Plain text={run.changedFiles.join(', ')} />
              {changedFileCount > run.changedFiles.length && ' and more'}.
            </Callout>
          )}
          {files.length > 0 && <Diff files={files} />}
        </Part>
      )}
    </>
  );
}

/** Git's patch, a file at a time. Each line of a file's content has a sign before it, so none can pass for a header. */
function filesOf(patch: string): FileChange[] {
  return patch
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean)
    .map((piece) => {
      const head = piece.split('\n@@ ', 1)[0]!;
      const names = head.split('\n', 1)[0]!.slice('diff --git '.length);
      const path = /\nrename to (.+)/.exec(head)?.[1] ?? /^"?a\/(.+?)"? "?b\/\1"?$/.exec(names)?.[1] ?? names;
      return {
        path: unquotePath(path.replace(/^"(.*)"$/, '$1')),
        change: changeOf(head, head !== piece),
        patch: piece,
      };
    });
}

function changeOf(head: string, hasHunks: boolean): string {
  if (head.includes('\nnew file mode ')) return 'added';
  if (head.includes('\ndeleted file mode ')) return 'removed';
  if (head.includes('\nrename to ')) return 'renamed';
  return !hasHunks && head.includes('\nnew mode ') && !head.includes('\nindex ') ? 'mode' : 'modified';
}
