/** The licence that a skill has from its source. `other` is one whose text was not recognised. */
export function inheritedInWords({ inheritedLicence }: { inheritedLicence?: string }): string | undefined {
  if (inheritedLicence === 'other') return "see its source's licence file";
  return inheritedLicence && `${inheritedLicence}, from its source`;
}
