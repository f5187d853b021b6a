import type { SkillVersion } from '../../../../src/protocol/directory.ts';
import { count } from '../../../../src/text/wording.ts';
import { useApi } from '../../api/queries.ts';
import { Loaded } from '../../components/states.tsx';
import { Diff } from '../../skill/diff.tsx';
import { Capabilities } from '../../skill/report.tsx';
import { Plain } from '../../skill/revealed.tsx';

/** What a version can newly do, and then its files' diffs. */
export function Changes({ skill: { name, version }, from }: { skill: SkillVersion; from?: number }) {
  const diff = useApi('diffSkill', { params: { name, version }, query: { from } });
  return (
    <Loaded query={diff}>
      {({ from: earlier, fromStatus, capabilities: { added, removed }, lifted, files }) => (
        <div className="stack" key={`${earlier} ${version}`}>
          <p className="soft">
            {earlier === null
              ? 'No earlier version is approved, so every file is new.'
              : `${count(files.length, 'file')} changed since v${earlier}${fromStatus === 'approved' ? '' : `, which is ${fromStatus}`}. ${added.length + lifted.length === 0 ? 'It can do nothing new.' : ''}`}
          </p>
          {earlier !== null && added.length + removed.length > 0 && (
            <div className="halves">
              {Object.entries({ 'It can now also': added, 'It can no longer': removed }).map(
                ([title, capabilities]) =>
                  capabilities.length > 0 && (
                    <div key={title} className="panel panel-body stack">
                      <h3>{title}</h3>
                      <Capabilities capabilities={capabilities} />
                    </div>
                  ),
              )}
            </div>
          )}
          {lifted.length > 0 && (
            <div className="panel panel-body stack">
              <h3>It drops these restrictions</h3>
              <p>
                <Plain text={lifted.join(', ')} />
              </p>
            </div>
          )}
          <Diff files={files} />
        </div>
      )}
    </Loaded>
  );
}
