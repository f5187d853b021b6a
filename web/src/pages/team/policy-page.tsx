import './team.css';
import { Globe, Lock, Scale } from 'lucide-react';
import type { TeamPolicy } from '../../../../src/protocol/settings.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';
import { useSession } from '../../api/session.ts';
import { Callout } from '../../components/badge.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { Page, Part } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Time } from '../../components/time.tsx';
import { Prose } from '../../components/wording.tsx';
import { Source } from '../../skill/lines.tsx';
import { PolicyEditor } from './policy-editor.tsx';

export function PolicyPage() {
  const { isAdmin } = useSession();
  const query = useApi('getPolicy', {});
  const changed = query.data?.updatedAt;
  return (
    <Page
      title="Policy"
      about={
        <>
          Limits for every machine that is signed in. A project or user can only tighten them.{' '}
          {changed && (
            <>
              Changed <Time at={changed} />.
            </>
          )}
        </>
      }
    >
      <div className="page policy">
        {query.data?.warnings.map((warning) => (
          <Callout key={warning} tone="warning" title={<Prose text={warning} />} />
        ))}
        <Loaded query={query}>{(team) => (isAdmin ? <PolicyEditor saved={team} /> : <Reader {...team} />)}</Loaded>
        {isAdmin && <Visibility />}
      </div>
    </Page>
  );
}

function Reader({ policy }: TeamPolicy) {
  if (Object.keys(policy).length === 0) return <Empty icon={Scale} title="The team has set no limits" />;
  return (
    <div className="panel">
      <Source text={JSON.stringify(policy, null, 2)} />
    </div>
  );
}

function Visibility() {
  const { publicDirectory } = useSession().site;
  const other = publicDirectory ? 'private' : 'public';
  const meanings = {
    public: 'Anyone who can reach this server can read and install approved skills, and see their owners and reviews.',
    private: 'Only members can read the directory. The skills CLI, which cannot sign in, is kept out.',
  };
  return (
    <Part title={`The directory is ${publicDirectory ? 'public' : 'private'}`}>
      <div className="panel panel-body stack">
        <p className="soft">{meanings[publicDirectory ? 'public' : 'private']}</p>
        <div>
          <DialogButton
            button={{ icon: publicDirectory ? Lock : Globe, children: `Make it ${other}` }}
            title={`Make the directory ${other}?`}
            submit={`Make it ${other}`}
            action={() => api.updateSettings({ body: { publicDirectory: !publicDirectory } })}
            done="Changed who can read the directory."
          >
            <p>{meanings[other]}</p>
          </DialogButton>
        </div>
      </div>
    </Part>
  );
}
