/** The first or last line of what git leaves in a file that it could not merge. */
export const conflictMarker = /^(<{7}|>{7})( |$)/m;
