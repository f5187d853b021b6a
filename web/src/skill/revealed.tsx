import './revealed.css';
import { Fragment, useState } from 'react';
import { reveal, type RevealedLine } from '../../../src/vet/reveal.ts';

/** Text from a skill or a person. Invisible, reordering and look-alike characters are spelt out. */
export function Plain({ text }: { text: string }) {
  return revealLines(text).map(({ number, parts }, index) => (
    <Fragment key={number}>
      {index > 0 && '\n'}
      <Parts parts={parts} />
    </Fragment>
  ));
}

export function revealLines(text: string): RevealedLine[] {
  return reveal(text.replaceAll('\r\n', '\n'));
}

/** One line. A very long one, such as minified code, is drawn a portion at a time. */
export function Parts({ parts }: Pick<RevealedLine, 'parts'>) {
  const [most, setMost] = useState(20_000);
  const shown = [];
  let room = most;
  for (const { text, hidden } of parts) {
    if (room > 0 && hidden) {
      shown.push(
        <mark key={shown.length} className="revealed" title="This is in the text, but would not be seen">
          {text}
        </mark>,
      );
    } else if (room > 0) shown.push(text.slice(0, room));
    room -= text.length;
  }
  return (
    <>
      {shown}
      {room < 0 && (
        <button type="button" className="some" onClick={() => setMost(most * 5)}>
          Show more of this line
        </button>
      )}
    </>
  );
}

/** A file's text; `undefined` if it is binary. */
export function textOf(bytes: Uint8Array): string | undefined {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  return encoding || !bytes.includes(0) ? new TextDecoder(encoding).decode(bytes) : undefined;
}
