/** Set by the build to a hash of the scanner's code. */
declare const SCANNER_VERSION: string | undefined;

/** A stored report holds only for the scanner that made it. */
export const scannerVersion = typeof SCANNER_VERSION === 'string' ? SCANNER_VERSION : 'source';
