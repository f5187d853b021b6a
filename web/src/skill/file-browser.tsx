import { useQuery } from '@tanstack/react-query';
import './file-browser.css';
import { Download, File, FileQuestion, FileTerminal } from 'lucide-react';
import { useMemo } from 'react';
import { gravestFirst, type Level } from '../../../src/grant/level.ts';
import type { FileEntry, ScanReport } from '../../../src/protocol/report.ts';
import { byteOrder, groupBy } from '../../../src/text/order.ts';
import { formatBytes } from '../../../src/text/wording.ts';
import { Button } from '../components/button.tsx';
import { counted, Link, useSearchValues } from '../components/link.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Source } from './lines.tsx';
import { Findings } from './report.tsx';
import { Plain, textOf } from './revealed.tsx';
import { levelLooks } from './verdict.tsx';

interface FileBrowserProps {
  files: FileEntry[];
  findings?: ScanReport['findings'];
  /** Gives a file's bytes. They are kept by the file's hash. */
  read: (path: string) => Promise<Uint8Array>;
}

const imageTypes: Record<string, string> = { png: 'png', jpg: 'jpeg', jpeg: 'jpeg', gif: 'gif', webp: 'webp' };

/** A skill's files beside the one that `?file=` names, at the line that `?line=` names. */
export function FileBrowser({ files, findings = [], read }: FileBrowserProps) {
  const { file: wanted = 'SKILL.md', line } = useSearchValues();
  // A finding inside an archive names a path below the archive's own.
  const paths = new Set(files.map(({ path }) => path));
  const holderOf = (place: string) =>
    paths.has(place) ? place : files.findLast(({ path }) => place.startsWith(path))?.path;
  const found = groupBy(gravestFirst(findings), ({ file }) => holderOf(file));
  const holder = holderOf(wanted);
  const shown = files.find(({ path }) => path === holder);

  return (
    <div className="file-browser">
      <nav className="panel" aria-label="Files">
        {[...groupBy(files, ({ path }) => path.replace(/[^/]*$/, ''))]
          .sort(([a], [b]) => byteOrder(a, b))
          .map(([folder, inside]) => (
            <div key={folder} role="group" aria-label={folder || undefined}>
              {folder && (
                <p>
                  <Plain text={folder} />
                </p>
              )}
              {inside.map((file) => (
                <FileLink
                  key={file.path}
                  file={file}
                  folder={folder}
                  level={found.get(file.path)?.[0].level}
                  current={file.path === holder}
                />
              ))}
            </div>
          ))}
      </nav>
      {shown ? (
        <FileView
          key={shown.path}
          file={shown}
          findings={found.get(shown.path) ?? []}
          line={counted(line)}
          read={read}
        />
      ) : (
        <Empty icon={FileQuestion} title="This version has no such file" />
      )}
    </div>
  );
}

interface FileLinkProps {
  file: FileEntry;
  folder: string;
  /** That of its gravest finding. */
  level: Level | undefined;
  current: boolean;
}

function FileLink({ file: { path, size, executable }, folder, level, current }: FileLinkProps) {
  const Icon = level ? levelLooks[level].icon : executable ? FileTerminal : File;
  return (
    <Link search={{ file: path, line: undefined }} current={current}>
      <Icon {...(level && { 'data-tone': levelLooks[level].tone, role: 'img', 'aria-label': `${level}:` })} />
      <span>
        <Plain text={path.slice(folder.length)} />
      </span>
      <small>{formatBytes(size)}</small>
    </Link>
  );
}

interface ContentProps {
  file: FileEntry;
  findings: ScanReport['findings'];
  line: number | undefined;
}

function FileView({ read, ...props }: ContentProps & Pick<FileBrowserProps, 'read'>) {
  const { path, size, sha256, executable } = props.file;
  const bytes = useQuery({ queryKey: ['file', sha256], queryFn: () => read(path), staleTime: 'static' });
  return (
    <div className="panel">
      <div className="panel-head">
        <code>
          <Plain text={path} />
        </code>
        <small title={`sha256 ${sha256}`}>
          {formatBytes(size)}
          {executable && ' · executable'} · sha256 {sha256.slice(0, 12)}
        </small>
        <span className="end">
          <Button
            tone="quiet"
            icon={Download}
            aria-label="Download this file"
            disabled={!bytes.data}
            onClick={() => save(path, bytes.data!)}
          />
        </span>
      </div>
      <Loaded query={bytes}>{(data) => <Content {...props} bytes={data} />}</Loaded>
    </div>
  );
}

function Content({ file, bytes, findings, line }: ContentProps & { bytes: Uint8Array }) {
  const text = useMemo(() => textOf(bytes), [bytes]);
  if (text !== undefined) return <Source text={text} findings={findings} line={line} />;
  const image = imageTypes[/\.(png|jpe?g|gif|webp)$/.exec(file.path.toLowerCase())?.[1] ?? ''];
  const base64 = image && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return (
    <div className="panel-body stack">
      {findings.length > 0 && <Findings findings={findings} />}
      {image ? (
        <img src={`data:image/${image};base64,${base64}`} alt={file.path} />
      ) : (
        <Empty icon={File} title="This is a binary file">
          Download it to look inside.
        </Empty>
      )}
    </div>
  );
}

function save(path: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: path.split('/').at(-1) }).click();
  URL.revokeObjectURL(href);
}
