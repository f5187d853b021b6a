import type { Family } from '../program.ts';

export const secretStores: Family = {
  security: {
    secrets: { '~/Library/Keychains': 'find-*-password|dump-keychain|export' },
    acts: {
      'change-secrets': 'add-*-password|delete-*|unlock-keychain|import',
      'change-system': 'add-trusted-cert|authorizationdb',
    },
  },
  'secret-tool': { secrets: { '~/.local/share/keyrings': 'lookup|search' }, acts: { 'change-secrets': 'store|clear' } },
  keyring: { asModule: true, secrets: { '~/.local/share/keyrings': 'get' }, acts: { 'change-secrets': 'set|del' } },
  'kwallet-query': { secrets: { '~/.local/share/kwalletd': '-r|--read-password' } },
  'cmdkey vaultcmd': { acts: { 'read-secrets': '/list*', 'change-secrets': '/add*|/delete*|/generic*' } },
  'pass gopass': {
    ordinary: 'ls|list|find|search|help|version|git',
    acts: {
      'change-secrets': 'insert|add|edit|generate|rm|remove|delete|mv|cp|init',
      'read-secrets': '*',
    },
  },
  'vault bao': {
    hostOptions: '-address',
    secrets: { '~/.vault-token': 'print token' },
    acts: {
      'read-secrets': 'read|unwrap, kv get, token create|lookup',
      'change-access': 'policy write|delete, auth enable|disable, token|lease revoke',
      'change-secrets':
        'write|delete, kv put|patch|delete|destroy|rollback, kv metadata delete, secrets enable|disable, operator seal|rekey|rotate',
    },
  },
  op: {
    valued: '--vault --account',
    acts: {
      'read-secrets': 'read|inject|run, item|document get',
      'change-secrets': 'item|document|vault create|edit|delete',
      share: 'item share',
    },
  },
  'bw bws lpass rbw keepassxc-cli dcli': {
    acts: {
      'read-secrets': 'get|show|export|unlock|password|clip, list items, secret get|list',
      'change-secrets': 'create|edit|delete|add|rm, secret create|edit|delete',
      share: 'send|share',
    },
  },
  'doppler infisical': {
    acts: {
      'change-secrets': 'secrets set|delete|upload',
      'read-secrets': 'secrets !--only-names, export, configure get token, ... tokens create',
    },
  },
  chamber: { acts: { 'read-secrets': 'read|export|env', 'change-secrets': 'write|delete|import' } },
  'sops age dotenvx git-crypt': { acts: { 'read-secrets': '-d|--decrypt, decrypt|export-key|keypair' } },
  'aws-vault': { acts: { 'read-secrets': 'export, exec --json', 'change-secrets': 'add|remove|rotate' } },
  'ssh-add': { ordinary: '-l|-L', acts: { 'change-secrets': '...' } },
  'ssh-keygen': {
    valued: '-t -b -C -N -f -F -R',
    reach: ({ flags, spellings }) =>
      spellings.some((option) => /^-[lFy]$/.test(option))
        ? undefined
        : { writes: [flags.find(([name]) => name === '-f')?.[1] ?? '~/.ssh'] },
  },
  'ssh-copy-id': {
    valued: '-i -p -o',
    reach: ({ operands }) => ({ addresses: operands }),
    acts: { 'change-access': '...' },
  },
};
