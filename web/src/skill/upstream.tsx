import type { ReactNode } from 'react';
import { signatureLabel, type UpstreamClaim } from '../../../src/protocol/provenance.ts';
import { Plain } from './revealed.tsx';

/** For `Facts`. The address is a client's word, so it is shown as text and never as a link. */
export function upstreamFacts(upstream: UpstreamClaim): Record<string, ReactNode> {
  const { source, sourceBaseUrl, skillPath, ref, refType, commit, version, signature, licence, edited } = upstream;
  return {
    Source: <Plain text={sourceBaseUrl ?? source} />,
    Path: skillPath && <Plain text={skillPath} />,
    [refType === 'tag' ? 'Tag' : refType === 'branch' ? 'Branch' : 'Pinned to']: ref && ref !== commit && (
      <Plain text={ref} />
    ),
    Commit: commit && <code className="digest">{commit}</code>,
    Release: version && <Plain text={version} />,
    'Licence there': licence && <Plain text={licence} />,
    'Signature there': signature && <Plain text={signatureLabel(upstream)} />,
    Edited: edited && 'After it was copied',
  };
}
