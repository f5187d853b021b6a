import type { SkillPage } from '../../../../src/protocol/directory.ts';
import { shortFingerprint, signatureName, signerLabel } from '../../../../src/skill/signature/signature.ts';
import { useApi } from '../../api/queries.ts';
import { Callout } from '../../components/badge.tsx';
import { Loaded } from '../../components/states.tsx';
import { Plain } from '../../skill/revealed.tsx';

const looks = {
  valid: { tone: 'info', title: 'It is signed by someone whom the policy trusts.' },
  untrusted: { tone: 'info', title: 'It is signed, but its signer is untrusted.' },
  changed: { tone: 'warning', title: 'Its signature does not match.' },
} as const;

/** For a list of facts: this server, once the version is approved, and whoever signed its files before that. */
export function Signers({ skill }: { skill: SkillPage }) {
  const isApproved = skill.status === 'approved';
  const key = useApi('getSigningKey', {}, { enabled: isApproved }).data;
  const own = useOwnSignature(skill);
  return (
    <>
      {isApproved && (
        <div>
          This server
          {key && (
            <>
              , with <code>{shortFingerprint(key.fingerprint)}</code>
            </>
          )}
        </div>
      )}
      {isSigned(skill) ? (
        <Loaded query={own}>
          {({ status, signer }) => <Plain text={`${signer ? signerLabel(signer) : 'Its author'}: ${status}`} />}
        </Loaded>
      ) : (
        !isApproved && 'Nobody'
      )}
    </>
  );
}

/** For a reviewer: what the signature among the files proves. */
export function AuthorsSignature({ skill }: { skill: SkillPage }) {
  const own = useOwnSignature(skill);
  if (!isSigned(skill)) return null;
  return (
    <Loaded query={own}>
      {({ status, signer, reason }) =>
        status !== 'unsigned' && (
          <Callout {...looks[status]}>
            <Plain text={reason ? `${reason[0]!.toUpperCase()}${reason.slice(1)}.` : signerLabel(signer!)} />
          </Callout>
        )
      }
    </Loaded>
  );
}

function useOwnSignature(skill: SkillPage) {
  const { name, version } = skill;
  return useApi('getSkillSigner', { params: { name, version } }, { enabled: isSigned(skill) });
}

function isSigned({ report }: SkillPage): boolean {
  return report.files.some(({ path }) => path === signatureName);
}
