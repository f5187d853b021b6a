import './revealed.css';
import { Fragment } from 'react';
import { reveal, type RevealedLine } from '../../../src/vet/reveal.ts';

/** Text from a skill or a person. Invisible, reordering and look-alike characters are spelt out. */
export function Plain({ text }: { text: string }) {
  return reveal(text).map(({ number, parts }, index) => (
    <Fragment key={number}>
      {index > 0 && '\n'}
      <Parts parts={parts} />
    </Fragment>
  ));
}

export function Parts({ parts }: Pick<RevealedLine, 'parts'>) {
  return parts.map(({ text, hidden }, index) =>
    hidden ? (
      <mark key={index} className="revealed" title="This is in the text, but would not be seen">
        {text}
      </mark>
    ) : (
      text
    ),
  );
}

/** A file's text; `undefined` if it is binary. */
export function textOf(bytes: Uint8Array): string | undefined {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  return encoding || !bytes.includes(0) ? new TextDecoder(encoding).decode(bytes) : undefined;
}
