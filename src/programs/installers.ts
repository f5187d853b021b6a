import { isMakersIndex } from './registries.ts';

/**
 * Where the makers of toolchains, package managers and cloud clients serve their own installers. One that ends with a
 * slash stands for all below it. A host that also serves other people's code is listed by path.
 */
const installers = `sh.rustup.rs/ win.rustup.rs/ static.rust-lang.org/ go.dev/dl/ nodejs.org/dist/ deb.nodesource.com/
  rpm.nodesource.com/ bun.sh/install bun.sh/install.ps1 deno.land/install.sh deno.land/install.ps1 get.pnpm.io/ get.volta.sh/
  fnm.vercel.app/install astral.sh/ bootstrap.pypa.io/ install.python-poetry.org/ pyenv.run/ pixi.sh/ repo.anaconda.com/
  micro.mamba.pm/ github.com/conda-forge/miniforge/releases/ get.sdkman.io/ get.rvm.io/ getcomposer.org/installer
  get-ghcup.haskell.org/ install.julialang.org/ mise.run/ nixos.org/nix/install dot.net/v1/ download.sysinternals.com/
  raw.githubusercontent.com/Homebrew/install/HEAD/ get.scoop.sh/ community.chocolatey.org/install.ps1
  get.docker.com/ get.k3s.io/ dl.k8s.io/ get.helm.sh/ releases.hashicorp.com/ get.pulumi.com/ get.opentofu.org/
  awscli.amazonaws.com/ sdk.cloud.google.com/ firebase.tools/ aka.ms/InstallAzureCLIDeb aka.ms/install-azd.sh
  aka.ms/install-azd.ps1 fly.io/install.sh cli-assets.heroku.com/ tailscale.com/install.sh ollama.com/install.sh`.split(
  /\s+/,
);

/** Over HTTPS, and with nothing that could lead out of a path. */
const plainAddress = /^https:\/\/(?!.*(?:\.\.|[%\\?]))([^/]+)(\/.*)?$/;

/**
 * Whether only a well-known maker can choose what an address serves: its installer, or a file of its package index.
 *
 * @example isMakersDownload('https://sh.rustup.rs') // true
 */
export function isMakersDownload(address: string): boolean {
  const [, host, path = '/'] = plainAddress.exec(address) ?? [];
  if (!host) return false;
  const place = host + path;
  return (
    isMakersIndex(host) || installers.some((each) => (each.endsWith('/') ? place.startsWith(each) : place === each))
  );
}
