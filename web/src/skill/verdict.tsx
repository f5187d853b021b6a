import { Check, CircleHelp, Info, OctagonX, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { Level, Verdict } from '../../../src/grant/level.ts';
import type { VersionStatus } from '../../../src/protocol/directory.ts';
import { Badge, Status, type Tone } from '../components/badge.tsx';

export const levelLooks: Record<Level | Verdict, { tone: Tone; icon: LucideIcon }> = {
  pass: { tone: 'good', icon: Check },
  notice: { tone: 'neutral', icon: Info },
  consent: { tone: 'warning', icon: TriangleAlert },
  incomplete: { tone: 'unknown', icon: CircleHelp },
  block: { tone: 'bad', icon: OctagonX },
};

export const verdictMeanings: Record<Verdict, string> = {
  pass: 'The scan found nothing above a notice.',
  consent: 'It does something that a person must agree to.',
  incomplete: 'The scan could not read all of it.',
  block: 'The scan found something that should stop an install.',
};

export function LevelBadge({ level }: { level: Level | Verdict }) {
  return <Badge {...levelLooks[level]}>{level}</Badge>;
}

const statusTones: Record<VersionStatus, Tone> = {
  pending: 'info',
  approved: 'good',
  rejected: 'neutral',
  withdrawn: 'neutral',
  revoked: 'bad',
};

export function VersionState({ status }: { status: VersionStatus }) {
  return <Status tone={statusTones[status]}>{status}</Status>;
}
