import { capabilityKinds, formatCapability, type CapabilityKind, type SeenCapability } from '../grant/capability.ts';
import { rankOf, type Level } from '../grant/level.ts';
import { maskSecrets } from '../text/mask-secrets.ts';
import { byteOrder } from '../text/order.ts';
import { oneLine } from '../text/printable.ts';
import type { CodeUnit, Mention } from './code-unit.ts';
import type { Finding } from './report.ts';

export interface Place {
  file: string;
  line: number;
}

const mostInFile = 5;
const mostInSkill = 100;
export const mostUnits = 50_000;

/** What the readers of one bundle have seen so far. */
export class Evidence {
  /** Code that waits to be analysed. */
  units: CodeUnit[] = [];
  /** The units that their text warns against, or quotes as an attack. */
  readonly mentions = new Map<CodeUnit, Mention>();
  /** The lines that hold a comment or a hidden element, each as its number and its file. */
  readonly hiddenLines = new Set<string>();
  /** Where the first code that was not taken is. */
  fullAt: Place | undefined;
  readonly #findings = new Map<string, { kept: Finding[]; more: number }>();
  readonly #perRule = new Map<string, number>();
  readonly #capabilities = new Map<string, SeenCapability>();

  find(rule: { id: string; level: Level }, { file, line }: Place, message: string, level = rule.level): void {
    this.add({ rule: rule.id, level, file, line, message });
  }

  /** Keeps a few findings of each rule and level, so that a flood of mild ones cannot push out a grave one. */
  add(finding: Finding): void {
    const kind = `${finding.rule} ${finding.level}`;
    const total = this.#perRule.get(kind) ?? 0;
    const key = total < mostInSkill ? `${kind} ${finding.file}` : kind;
    const group = this.#findings.get(key) ?? { kept: [], more: 0 };
    this.#findings.set(key, group);
    if (group.kept.length >= mostInFile) {
      group.more++;
      return;
    }
    // A message follows its file and line, so it starts in lower case.
    const message = oneLine(maskSecrets(finding.message.slice(0, 2000)), 300).replace(/^[A-Z](?=[a-z ])/, (first) =>
      first.toLowerCase(),
    );
    if (group.kept.some((kept) => kept.line === finding.line && kept.message === message)) return;
    group.kept.push({ ...finding, message });
    this.#perRule.set(kind, total + 1);
  }

  has({ rule, level, file, line }: Finding): boolean {
    return this.#findings.get(`${rule} ${level} ${file}`)?.kept.some((kept) => kept.line === line) ?? false;
  }

  analyse(unit: CodeUnit): void {
    if (!this.isFull(unit)) this.units.push(unit);
  }

  /** Whether so much code waits that no more is taken, which makes the scan incomplete. */
  isFull(place: Place): boolean {
    if (this.units.length < mostUnits) return false;
    this.fullAt ??= { file: place.file, line: place.line };
    return true;
  }

  can(kind: CapabilityKind, value: string, { file, line, commands }: Place & { commands?: string[] }): void {
    const key = formatCapability({ kind, value });
    if (!this.#capabilities.has(key))
      this.#capabilities.set(key, { kind, value, file, line, ...(commands && { commands }) });
  }

  findings(): Finding[] {
    return [...this.#findings.values()]
      .flatMap(({ kept, more }) =>
        kept.map((finding) =>
          more > 0 && finding === kept.at(-1)
            ? { ...finding, message: `${finding.message} (and ${more} more like it)` }
            : finding,
        ),
      )
      .sort((a, b) => rankOf(b.level) - rankOf(a.level) || byteOrder(a.file, b.file) || a.line - b.line);
  }

  capabilities(): SeenCapability[] {
    const rank = ({ kind }: SeenCapability) => capabilityKinds.indexOf(kind);
    return [...this.#capabilities.values()].sort((a, b) => rank(a) - rank(b) || byteOrder(a.value, b.value));
  }
}

/** Text from a skill, masked before it is cut short, for a finding's message. */
export function quote(text: string, width = 120): string {
  return `"${oneLine(maskSecrets(text.slice(0, 1000)), width)}"`;
}
