import { useNavigate } from '@tanstack/react-router';
import { Download, Send, Trash2 } from 'lucide-react';
import { unpackTar } from 'modern-tar';
import type { AccountSkill } from '../../../../src/protocol/account.ts';
import { notFound } from '../../../../src/protocol/errors.ts';
import { asQuery } from '../../../../src/protocol/provenance.ts';
import { pathOf } from '../../../../src/protocol/route.ts';
import { routes } from '../../../../src/protocol/routes.ts';
import { formatBytes } from '../../../../src/text/wording.ts';
import { api, queryClient } from '../../api/client.ts';
import { useApi, usePages } from '../../api/queries.ts';
import { Badge } from '../../components/badge.tsx';
import { DialogButton } from '../../components/dialog.tsx';
import { counted, Link, usePathParams, useSearchValues } from '../../components/link.tsx';
import { Facts, Page, Part } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { PagedTable, Titled } from '../../components/table.tsx';
import { Time } from '../../components/time.tsx';
import { FileBrowser } from '../../skill/file-browser.tsx';
import { Plain } from '../../skill/revealed.tsx';
import { upstreamFacts } from '../../skill/upstream.tsx';
import { sendUpload } from '../../upload/send-upload.ts';
import { describeSubmission } from '../directory/submit-button.tsx';
import { versionLink } from '../skill/version-link.ts';
import { PushButton } from './push-button.tsx';

const parent = { label: 'My skills', to: '/my-skills' };

export function MySkillPage() {
  const { name } = usePathParams<'name'>();
  const query = useApi('getAccountSkill', { params: { name }, query: { version: counted(useSearchValues().version) } });
  const skill = query.data;
  return (
    <Page
      parent={parent}
      title={name}
      badges={skill && <Badge>v{skill.version}</Badge>}
      about={
        skill && (
          <span className="clamped">
            <Plain text={skill.description} />
          </span>
        )
      }
      actions={skill && <Actions skill={skill} />}
    >
      <Loaded query={query}>
        {(shown) => (
          <>
            <FileBrowser files={shown.files} read={(path) => readFile(shown, path)} />
            {shown.upstream && (
              <Part title="Where it came from">
                <Facts facts={upstreamFacts(shown.upstream)} />
              </Part>
            )}
            <Versions name={name} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ skill }: { skill: AccountSkill }) {
  const { name, version } = skill;
  const navigate = useNavigate();
  return (
    <>
      <a className="button" href={pathOf(routes.pullAccountSkill, archiveOf(skill))} download={`${name}.tar.gz`}>
        <Download /> Download
      </a>
      <PushButton versionOf={name} />
      <DialogButton
        button={{ icon: Send, children: 'Submit' }}
        title={`Submit ${name} v${version} to the directory?`}
        submit="Scan and submit"
        stoppable
        action={({ signal }) =>
          sendUpload({ to: 'directory', name, signal }, async () =>
            api.submitSkill({
              params: { name },
              query: asQuery({ upstream: skill.upstream }),
              body: await api.pullAccountSkill({ ...archiveOf(skill), signal }),
              signal,
            }),
          )
        }
        done={describeSubmission}
        onDone={(submitted) => void navigate(versionLink(submitted))}
      >
        <p>The whole team will be able to read every file of this version, and an admin will be asked to approve it.</p>
      </DialogButton>
      <DialogButton
        button={{ icon: Trash2, children: 'Delete' }}
        title={`Delete ${name}?`}
        submit="Delete"
        danger
        action={() => api.deleteAccountSkill({ params: { name } }).then(() => navigate({ to: parent.to }))}
        done={`Deleted ${name}.`}
      >
        <p>All its versions go, and it leaves each machine at the next provision. This cannot be undone.</p>
      </DialogButton>
    </>
  );
}

function Versions({ name }: { name: string }) {
  return (
    <Part title="Versions">
      <PagedTable
        label="Versions"
        query={usePages('listAccountVersions', { params: { name }, query: { limit: 10 } })}
        rowKey={({ version }) => version}
        columns={[
          {
            header: 'Version',
            kind: 'main',
            cell: ({ version }) => (
              <Titled
                title={
                  <Link to={`${parent.to}/${name}`} search={{ version }}>
                    v{version}
                  </Link>
                }
              />
            ),
          },
          { header: 'Files', kind: 'number', cell: ({ fileCount }) => fileCount },
          { header: 'Size', kind: 'number', cell: ({ size }) => formatBytes(size) },
          { header: 'Uploaded', cell: ({ createdAt }) => <Time at={createdAt} /> },
        ]}
      />
    </Part>
  );
}

function archiveOf({ name, version }: AccountSkill) {
  return { params: { name }, query: { version } };
}

/** An account skill is stored whole, so its archive is fetched once and read here. */
async function readFile(skill: AccountSkill, path: string): Promise<Uint8Array> {
  const entries = await queryClient.fetchQuery({
    queryKey: ['archive', skill.digest],
    staleTime: 'static',
    queryFn: async () => {
      const archive = new Blob([(await api.pullAccountSkill(archiveOf(skill))).slice()]);
      return unpackTar(archive.stream().pipeThrough(new DecompressionStream('gzip')));
    },
  });
  const entry = entries.find(({ header }) => header.name === path);
  if (!entry) throw notFound('such file in the skill');
  return entry.data ?? new Uint8Array();
}
