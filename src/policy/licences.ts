import { matchesWildcard } from '../text/wildcard.ts';
import type { Policy } from './policy.ts';

const troubles: Record<string, string> = {
  none: 'it has no licence, and "none"',
  other: 'its licence is not a standard one, and "other"',
};

/** `licence` is an SPDX expression, `other` or `none`. */
export function licenceRefusals(policy: Policy, licence: string): string[] {
  return policy.flatMap(({ path, allowedLicences }) => {
    const isListed = (id: string) =>
      allowedLicences!.some((pattern) => matchesWildcard(pattern.toLowerCase(), id.toLowerCase()));
    if (!allowedLicences || isMet(licence, isListed)) return [];
    return `${troubles[licence] ?? `its licence ${licence}`} is not among the allowedLicences of ${path}`;
  });
}

const innermostBrackets = /\(([^()]*)\)/;
const [met, unmet] = ['\0met', '\0unmet'];

/** AND binds tighter than OR. An exception (`WITH`) or a later version (`+`) only permits more than the licence alone. */
function isMet(expression: string, isListed: (id: string) => boolean): boolean {
  if (innermostBrackets.test(expression))
    return isMet(
      expression.replace(innermostBrackets, (_, inner: string) => ` ${isMet(inner, isListed) ? met : unmet} `),
      isListed,
    );
  const holds = (term: string) =>
    term !== unmet && (term === met || isListed(term) || isListed(term.split(/[ +]/)[0]!));
  return expression.split(' OR ').some((choice) => choice.split(' AND ').every((term) => holds(term.trim())));
}
