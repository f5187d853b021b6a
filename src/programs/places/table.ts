/*
 * A name is a run of whole parts of a path, in lower case, and stands for all below it. It matches at any depth unless
 * it starts with `~` or `/`. `*` stays within one part, and stands for a space too. `.*` is any tool's hidden folder.
 */

/** Stores that are sure to hold credentials. Any other hidden place of the home is private without being listed. */
export const secrets = `.ssh .aws .gnupg .kube .azure/accesstokens.json .azure/msal_* .azure/service_principal_entries.json
  ~/.azure .config/gcloud .config/gh .config/glab-cli .config/op .config/rclone .config/sops .config/containers/auth.json
  .docker/config.json .netrc _netrc .git-credentials .config/git/credentials .pypirc ~/.renviron .pgpass .my.cnf .vault-token .s3cfg
  .password-store .cargo/credentials* .gem/credentials .terraform.d/credentials* ~/.terraformrc ~/.m2/settings*.xml
  ~/.gradle/gradle.properties ~/.nuget/nuget ~/.composer/auth.json ~/.npmrc ~/.yarnrc.yml ~/.env ~/.claude.json
  .claude/.credentials.json .codex/auth.json .copilot/config.json .copilot/mcp-oauth-config
  .gemini/*creds.json .gemini/*credentials.json .gemini/*tokens.json
  ~/.gemini/.env opencode/*auth.json skillmoat/credentials.json .cache/huggingface/token
  .cache/huggingface/stored_tokens ~/.*_history id_rsa id_ed25519 id_ecdsa id_dsa wallet.dat
  /etc/shadow /etc/gshadow /etc/master.passwd /etc/ssl/private /etc/ssh/*_key /proc/*/environ /run/secrets /var/run/secrets
  library/keychains .local/share/keyrings .local/share/kwalletd login*data logins.json key4.db cookies.sqlite
  ~/.mozilla ~/.thunderbird ~/.config/google-chrome* ~/.config/chromium ~/.config/bravesoftware ~/.config/microsoft-edge*
  ~/library/cookies ~/library/safari ~/library/application*support/google/chrome ~/library/application*support/firefox
  ~/library/application*support/bravesoftware ~/appdata/local/*/*/user*data ~/appdata/roaming/mozilla
  ~/appdata/*/microsoft/credentials ~/appdata/roaming/microsoft/protect ~/appdata/*/microsoft/vault
  ~/appdata/roaming/github*cli ~/appdata/roaming/gcloud ~/appdata/*/glab-cli ~/appdata/roaming/rclone ~/appdata/roaming/sops
  ~/appdata/roaming/postgresql/pgpass.conf ~/appdata/roaming/terraform.* ~/appdata/roaming/composer/auth.json
  psreadline/*_history.txt windows/system32/config`;

export const publicKeys = '.ssh/known_hosts .ssh/*.pub';

/** File names that give a credential away, near the top of a toolchain or cache. */
export const tokenNames = `token tokens *token.json *tokens.json *_token *-token *.token token.txt credential* .credential* secret*
  auth.* cookies* *.pem *.key *.kdbx .env .env.* api_key* apikey* *password*`;

/** Folders that only hold other programs' folders. */
export const appFolderHolders = `~/.config ~/.local ~/.local/share ~/.local/state ~/library ~/appdata ~/appdata/local ~/appdata/roaming`;

/** Toolchains, caches, and settings that hold no secret. */
export const openInHome = `~/.cache ~/library/caches ~/appdata/local/temp ~/appdata/local/*cache ~/appdata/local/programs
  ~/.local/bin ~/.local/lib ~/.local/include ~/.local/pipx ~/.local/share/uv ~/.local/share/pnpm ~/.local/share/pipx
  ~/.local/share/mise ~/.local/share/fnm ~/.local/share/virtualenvs ~/.local/share/fonts ~/.local/share/man ~/.fonts
  ~/.npm ~/.nvm ~/.fnm ~/.volta ~/.yarn ~/.pnpm-store ~/.bun ~/.deno ~/.node-gyp ~/.npm-global ~/appdata/roaming/npm
  ~/.pyenv ~/.venv* ~/.virtualenvs ~/.conda ~/.rye ~/.pixi ~/.cargo ~/.rustup ~/.rbenv ~/.rvm ~/.gem ~/.m2 ~/.gradle ~/.ivy2
  ~/.sdkman ~/.jdks ~/.konan ~/.dotnet ~/.nuget ~/.asdf ~/.ghcup ~/.cabal ~/.stack ~/.opam ~/.julia ~/.mix ~/.hex
  ~/.pub-cache ~/.swiftpm ~/.cocoapods ~/.ccache ~/.platformio ~/.espressif ~/.nix-profile ~/.linuxbrew ~/.oh-my-zsh
  ~/library/developer ~/library/android ~/library/fonts ~/library/logs ~/library/python ~/library/pnpm ~/.vscode*/extensions
  ~/.gitconfig ~/.gitignore* ~/.config/git ~/.editorconfig ~/.tool-versions ~/.*-version ~/.nvmrc
  ~/.bashrc ~/.zshrc ~/.profile ~/.bash_profile ~/.zprofile ~/.vimrc ~/.tmux.conf
  ~/.*/skills ~/.config/*/skills ~/.*/*/skills ~/.*/plugins ~/.*/agents ~/.*/commands ~/.*/prompts ~/.*/rules ~/.*/*.md
  ~/.copilot/installed-plugins ~/.cursor/skills-cursor
  ~/.claude/settings.json ~/.claude/plans ~/.claude/todos ~/.claude/projects/*/memory ~/.claude/projects/*/*/tool-results
  ~/.local/share/skillmoat/account`;

/** Places whose content is obeyed later; the first that fits counts. With `inProject`, a project's own is only consequential. */
export const obeyed = {
  "Skillmoat's state": {
    names: `.cache/skillmoat .config/skillmoat state/skillmoat share/skillmoat etc/skillmoat skills-lock.json
      .skill-lock.json skillmoat.json`,
  },
  'git hooks': {
    names: '.git/hooks .git/config .git/modules/*/hooks .husky .githooks .gitconfig .config/git/config /etc/gitconfig',
  },
  'CI workflows': {
    inProject: true,
    names: `.github/workflows .github/actions .gitlab-ci.yml .gitea/workflows .forgejo/workflows .circleci .buildkite
      jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml .travis.yml .drone.yml .woodpecker* cloudbuild.yaml codeowners`,
  },
  'editor tasks': {
    inProject: true,
    names: `.vscode/tasks.json .vscode/settings.json .vscode/launch.json .devcontainer .devcontainer.json
      .idea/runconfigurations .zed/tasks.json .envrc .nvim.lua .exrc .dir-locals.el .pre-commit-config.yaml lefthook.yml`,
  },
  'agent settings': {
    names: `.claude/settings.json .gemini/settings.json .qwen/settings.json .factory/settings.json .cursor/cli*.json
      .*/settings.local.json .*/hooks .*/hooks.json .*/mcp.json .*/mcp*config.json .mcp.json .claude.json
      .claude/plugins .codex/config.toml .codex/rules .codex/plugins opencode.json* .opencode/plugin* .aider.conf.yml
      claude_desktop_config.json managed-settings.json etc/claude-code etc/codex
      .github/copilot .github/extensions .github/lsp.json .copilot/*.json .copilot/extensions .copilot/installed-plugins
      etc/github-copilot programdata/github/copilot .cursor/permissions.json .cursor/sandbox.json etc/cursor programdata/cursor
      /library/application*support/cursor code/user/*.json code/user/prompts
      .gemini/.env .gemini/extensions .gemini/policies .gemini/trusted*.json .gemini/system.md etc/gemini-cli
      .opencode/tool* .opencode/package.json .config/opencode/plugin* .config/opencode/tool* .config/opencode/*.json
      etc/opencode application*support/geminicli programdata/gemini-cli programdata/opencode`,
  },
  'skills and subagents': {
    names: `.*/skills .*/agents .*/commands .codex/prompts .claude/output-styles ~/.config/*/skills ~/.*/*/skills
      .opencode/skill .opencode/agent .opencode/command .opencode/mode* .config/opencode/skill .config/opencode/agent*
      .config/opencode/command* .config/opencode/mode*`,
  },
  'instructions for agents': {
    inProject: true,
    names: `claude.md claude.local.md agents.md agents.override.md gemini.md .cursorrules .windsurfrules .clinerules .*/rules
      .*/copilot-instructions.md .copilot/instructions .github/instructions .github/prompts .kiro/steering`,
  },
  'shell start-up files': {
    names: `.bashrc .zshrc .kshrc .cshrc .tcshrc .profile .login .logout .bash_profile .bash_log* .bash_aliases .zprofile .zlog*
      .zshenv .config/fish .config/environment.d ~/.oh-my-zsh/custom etc/profile etc/profile.d etc/bash.bashrc /etc/zsh*
      etc/environment /etc/ld.so.* *profile.ps1 sitecustomize.py usercustomize.py
      ~/.rprofile ~/.irbrc ~/.pryrc ~/.pythonrc* ~/.iex.exs ~/.julia/config ~/.ipython/*/startup ~/.vimrc ~/.emacs ~/.gdbinit site-packages/*.pth`,
  },
  'package registries': {
    names: `.npmrc .yarnrc .yarnrc.yml bunfig.toml .bunfig.toml pip.conf pip.ini uv.toml .condarc .cargo/config* .m2/settings.xml
      .gemrc nuget.config ~/.gradle/init.* etc/apt/sources.list* /etc/yum.repos.d`,
  },
  'start-up jobs': {
    names: `etc/cron* var/spool/cron library/launchagents library/launchdaemons .config/systemd etc/systemd /etc/init.d
      /etc/rc.local .config/autostart programs/startup`,
  },
  'programs on PATH': {
    names: `~/bin ~/.*/bin ~/.*/shims ~/go/bin ~/.nvm/versions/*/*/bin /bin /sbin /usr/bin /usr/sbin /usr/local/bin
      /usr/local/sbin /opt/homebrew/bin ~/appdata/roaming/npm/*.* ~/appdata/local/microsoft/windowsapps windows/system32`,
  },
  'system settings': {
    names: '/etc/sudoers* /etc/passwd /etc/group /etc/hosts /etc/resolv.conf /etc/pam.d /etc/ssh /etc/ssl /boot',
  },
} as const;

/** Folders that hold such places, for what is done to a folder as a whole. */
export const holdingFolders: { [kind in keyof typeof obeyed]?: string } = {
  'agent settings': '.copilot .claude .codex .agents .cursor .gemini .windsurf .opencode .config/opencode',
  'git hooks': '.git',
  'CI workflows': '.github',
  'editor tasks': '.vscode',
};
