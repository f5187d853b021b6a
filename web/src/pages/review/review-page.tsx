import './review.css';
import { Inbox } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { SkillVersion } from '../../../../src/protocol/directory.ts';
import { counted, Link, useSearchValues, useSetSearch } from '../../components/link.tsx';
import { Page } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Time } from '../../components/time.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { LevelBadge } from '../../skill/verdict.tsx';
import { useQueue } from './queue.tsx';
import { Submission } from './submission.tsx';

const keyOf = ({ name, version }: SkillVersion) => `${name}@${version}`;

export function ReviewPage() {
  return (
    <Page title="Review queue" about="Versions that nobody can install until an admin approves them, oldest first.">
      <Loaded query={useQueue()}>{(pending) => <Queue pending={pending} />}</Loaded>
    </Page>
  );
}

/** The address names the version on show, and only the reviewer's own click or decision changes it. */
function Queue({ pending }: { pending: SkillVersion[] }) {
  const { skill: chosen } = useSearchValues();
  const setSearch = useSetSearch();
  // The list is read again only after a decision has been answered.
  const [justDecided, setJustDecided] = useState<string>();
  const queue = pending.filter((each) => keyOf(each) !== justDecided);
  const shown = chosen || (queue[0] && keyOf(queue[0]));
  useEffect(() => {
    if (shown && !chosen) setSearch({ skill: shown });
  });

  if (!shown)
    return (
      <Empty icon={Inbox} title="Nothing waits for review">
        What members submit, here or with <code>skillmoat publish</code>, arrives on this page.
      </Empty>
    );
  const [name = '', version] = shown.split('@');
  const moveOn = () => {
    const next = queue[queue.findIndex((each) => keyOf(each) === shown) + 1];
    setJustDecided(shown);
    setSearch({ skill: next && keyOf(next) });
  };
  return (
    <div className="review">
      <nav className="panel" aria-label="Pending versions">
        {queue.length === 0 && <p className="panel-body soft">Nothing waits for review.</p>}
        {queue.map((each) => (
          <Link key={keyOf(each)} search={{ skill: keyOf(each) }} current={keyOf(each) === shown}>
            <strong>
              {each.name} <small>v{each.version}</small>
            </strong>
            <LevelBadge level={each.verdict} />
            <small>
              <Plain text={each.submittedBy.name} />, <Time at={each.submittedAt} />
            </small>
          </Link>
        ))}
      </nav>
      <Submission key={shown} name={name} version={counted(version)} onDecided={moveOn} />
    </div>
  );
}
