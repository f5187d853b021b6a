/** The web pages that the server's own links and redirects lead to. It serves `index.html` for every page. */
export const pages = {
  /** A failed single sign-on comes back here with a `SignOnFailure` in `?error=`, and the way back in `next`. */
  signIn: '/sign-in',
  /** Takes an invitation, the first admin's link or a password link. The token is a fragment, so no log holds it. */
  join: (token: string) => `/join#${token}`,
  /** Approves a `skillmoat login`. Without a code, the page asks for it. */
  device: (userCode?: string) => (userCode ? `/device?code=${userCode}` : '/device'),
  /** A skill in the directory. The same address is a well-known source that holds this one skill. */
  skill: (name: string) => `/skills/${name}`,
};

export const defaultPort = 7480;
