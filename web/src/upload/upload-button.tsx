import './upload.css';
import { useMutation } from '@tanstack/react-query';
import { FolderUp, Upload } from 'lucide-react';
import { useRef, useState, type ChangeEvent, type DragEvent } from 'react';
import { usageError } from '../../../src/error.ts';
import { oneLine } from '../../../src/text/printable.ts';
import { count, formatBytes } from '../../../src/text/wording.ts';
import type { ChangeOptions } from '../api/queries.ts';
import { Callout } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { Checkbox } from '../components/form.tsx';
import { Facts } from '../components/page.tsx';
import { Loading, Refusal } from '../components/states.tsx';
import { Plain } from '../skill/revealed.tsx';
import { chosenFiles, droppedFiles, type Picked } from './picked-files.ts';
import type { Draft } from './prepare-upload.ts';
import { sendUpload, type Destination } from './send-upload.ts';

interface UploadProps<Result> extends ChangeOptions<Result> {
  label: string;
  submit: string;
  /** Says who will be able to read it. */
  about: string;
  to: Destination;
  /** The skill of which this must be a new version. */
  versionOf?: string;
  /** A draft with `secrets` is sent only once the person has confirmed them. */
  send: (draft: Draft, signal: AbortSignal) => Promise<Result>;
}

/** Takes a skill as a folder, an archive or a lone SKILL.md, and shows what will be sent before it is. */
export function UploadButton<Result>(props: UploadProps<Result>) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        tone={props.versionOf ? 'plain' : 'primary'}
        icon={Upload}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {props.label}
      </Button>
      {isOpen && <UploadDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function UploadDialog<Result>({
  label,
  about,
  to,
  versionOf,
  send,
  ...form
}: UploadProps<Result> & { onClose: () => void }) {
  const draft = useMutation({
    mutationFn: async (picked: Picked | Promise<Picked>) => {
      const prepared = await (await import('./prepare-upload.ts')).prepareUpload(await picked);
      if (!versionOf || prepared.name === versionOf) return prepared;
      throw usageError(
        `this is the skill ${oneLine(prepared.name, 80)}, not ${versionOf}`,
        'check the `name` in its SKILL.md',
      );
    },
  });
  return (
    <FormDialog
      {...form}
      title={label}
      stoppable
      action={async ({ signal }) => {
        const { data } = draft;
        if (!data) throw usageError("choose a skill's folder or archive first");
        return sendUpload({ to, name: data.name, signal }, () => send(data, signal));
      }}
    >
      <p className="soft">{about}</p>
      <DropZone onPick={draft.mutate} />
      {draft.isPending && <Loading />}
      {draft.error && <Refusal error={draft.error} />}
      <div role="status" className="fields">
        {draft.data && <Preview key={draft.submittedAt} draft={draft.data} />}
      </div>
    </FormDialog>
  );
}

function DropZone({ onPick }: { onPick: (picked: Picked | Promise<Picked>) => void }) {
  const [folder, file] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const [isOver, setOver] = useState(false);
  const choose = ({ target }: ChangeEvent<HTMLInputElement>) => {
    if (target.files?.length) onPick(chosenFiles(target.files));
    // Or choosing the same folder again, after mending it, would be no change.
    target.value = '';
  };
  const drag = (event: DragEvent) => {
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') onPick(droppedFiles(event.dataTransfer));
  };
  return (
    <div className="drop-zone" data-over={isOver} onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <FolderUp />
      <p>Drop a skill's folder here</p>
      <div className="row">
        <Button onClick={() => folder.current?.click()}>Choose a folder</Button>
        <Button onClick={() => file.current?.click()}>Choose a file</Button>
      </div>
      <small>A file can be a zip, a tar.gz or a lone SKILL.md.</small>
      <input ref={folder} type="file" hidden {...{ webkitdirectory: '' }} onChange={choose} />
      <input ref={file} type="file" hidden accept=".zip,.skill,.gz,.tgz,.tar,.md" onChange={choose} />
    </div>
  );
}

function Preview({ draft: { name, paths, size, executables, secrets, leftOut } }: { draft: Draft }) {
  const list = (items: string[]) =>
    items.length > 0 && (
      <div className="upload-paths" tabIndex={items.length > 6 ? 0 : undefined}>
        <Plain text={items.join(', ')} />
      </div>
    );
  return (
    <>
      <Facts
        facts={{
          Skill: (
            <strong>
              <Plain text={name} />
            </strong>
          ),
          Sends: (
            <>
              {count(paths.length, 'file')}, {formatBytes(size)}: {list(paths)}
            </>
          ),
          Executable: list(executables),
          'Leaves out': list(leftOut),
        }}
      />
      {secrets.length > 0 && (
        <>
          <Callout tone="warning" title="This looks as if it holds a key or token.">
            {list(secrets)}
          </Callout>
          <Checkbox label="It is made up, or I mean to send it" required />
        </>
      )}
    </>
  );
}
