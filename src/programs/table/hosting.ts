import type { Family } from '../program.ts';
import { destroysData } from '../sql.ts';

/** Platforms that host applications, and the stores that take them. */
export const hosting: Family = {
  'vercel vc': {
    valued: '-t --token -S --scope --cwd -e --env -m --meta --target',
    ordinary: '-v|--version|-h, build|dev|logs|inspect|ls|list|pull',
    acts: {
      'read-secrets': 'env pull',
      'change-secrets': 'env add|rm|remove|update',
      'delete-cloud': 'remove|rm, * remove|rm|del',
      deploy: 'deploy|redeploy|promote|rollback, $, .|./*|dist|out, --prod',
      'change-cloud': 'alias set, domains|dns|certs add|buy|move|issue',
    },
  },
  'netlify netlify-cli ntl': {
    acts: {
      deploy: 'deploy',
      'delete-cloud': 'sites:delete|blobs:delete',
      'change-secrets': 'env:set|env:unset|env:import|env:clone',
      'read-secrets': 'env:get, env:list --plain|--json',
      'change-cloud': 'sites:create',
    },
  },
  wrangler: {
    ordinary: '--local, dev|tail|types',
    reach: ({ operands: [product, action], spellings }, args) =>
      product === 'd1' &&
      action === 'execute' &&
      spellings.includes('--remote') &&
      (spellings.includes('--file') || destroysData(args.join(' ')))
        ? { act: ['delete-data', 'd1 execute'] }
        : undefined,
    acts: {
      'change-secrets': '... secret put|delete|bulk',
      'delete-cloud': '... delete',
      deploy: 'deploy|publish|rollback, pages|versions|triggers deploy|publish|upload, d1 migrations apply --remote',
      share: 'r2 object put',
      'change-cloud': '... create|put',
    },
  },
  'fly flyctl': {
    valued: '-a --app -c --config -r --region -C --command',
    secrets: { '~/.fly/config.yml': 'auth token' },
    acts: {
      'read-secrets': 'tokens create',
      'change-secrets': 'secrets set|unset|import',
      'delete-cloud': 'destroy, * destroy|delete|remove|rm|release',
      deploy: 'deploy|launch',
      'run-remote': 'ssh console|sftp, console',
      'change-cloud': 'scale count|vm|memory, * create|restart|stop|start|update|run|clone',
    },
  },
  heroku: {
    valued: '-a --app -r --remote --confirm',
    secrets: { '~/.netrc': 'auth:token' },
    acts: {
      'read-secrets': 'config|config:get|pg:credentials:url|redis:credentials|authorizations:create',
      'change-secrets': 'config:set|config:unset|config:add|config:remove',
      'change-access': 'access:*|members:add|keys:add|apps:transfer',
      'delete-data': 'pg:reset|pg:push|pg:copy|pg:backups:restore',
      'delete-cloud': 'destroy|*:destroy|*:remove|*:delete|*:clear',
      deploy: 'container:push|container:release|pipelines:promote|rollback|releases:rollback',
      'run-remote': 'run|run:*|ps:exec',
      'change-cloud': 'create|restart|*:create|*:add|*:scale|*:restart|*:stop|maintenance:on',
    },
  },
  'firebase firebase-tools': {
    acts: {
      'read-secrets': '*:secrets:access|login:ci|auth:export',
      'change-secrets': '*:secrets:set|*:secrets:destroy|functions:config:set',
      'delete-data': 'firestore:delete|database:remove|database:set|database:update',
      'delete-cloud': '*:delete|hosting:disable',
      deploy: 'deploy|*:deploy|hosting:clone|appdistribution:distribute',
    },
  },
  supabase: {
    ordinary: '--local',
    acts: {
      'read-secrets': 'projects api-keys',
      'change-secrets': 'secrets set|unset',
      'delete-data': 'db reset --linked|--db-url, migration down --linked|--db-url',
      'delete-cloud': '* delete, storage rm',
      deploy: 'db|config push, functions deploy, migration up --linked|--db-url',
      'change-cloud': 'projects|branches create',
    },
  },
  'railway render koyeb deployctl convex modal dokku shopify': {
    acts: {
      'change-secrets': 'variables|variable --set, variables|variable|env|secret set|create|delete|remove',
      'read-secrets': 'variables, env get|list',
      'delete-cloud': 'down|delete|*:destroy, * delete|destroy, app stop',
      deploy: 'up|deploy|redeploy, * deploy|push|publish|release, deploys create',
    },
  },
  'surge gh-pages': { ordinary: '-V|--version, list|whoami', acts: { 'delete-cloud': 'teardown', deploy: '...' } },
  'mkdocs hugo docusaurus quarto mike': { asModule: true, acts: { deploy: 'gh-deploy|deploy|publish' } },
  'eas eas-cli expo': {
    acts: {
      publish: 'submit|update|update:republish|publish, build --auto-submit',
      deploy: 'deploy',
      'delete-cloud': '*:delete',
      'change-secrets': 'env:create|env:update|env:push|secret:create|secret:push',
    },
  },
  fastlane: {
    acts: { publish: '... deliver|pilot|supply|release|beta|deploy|upload_to_*', 'change-secrets': 'match nuke' },
  },
  'hf huggingface-cli': {
    acts: {
      share: 'upload|upload-large-folder',
      'delete-remote': 'repo|repos|repo-files delete',
      'change-remote': 'repo|repos create|move|settings, jobs run|uv',
    },
    secrets: { '~/.cache/huggingface/token': 'auth token' },
  },
  ollama: { acts: { publish: 'push' } },
  'ngrok lt localtunnel bore tmate upterm sshx': {
    ordinary: 'config|version|help, -v|--version',
    acts: { share: '...' },
  },
  'cloudflared tailscale': {
    acts: { share: 'tunnel --url, tunnel run, funnel, file cp', 'delete-cloud': 'tunnel delete' },
  },
  'wormhole croc ffsend': { acts: { share: 'send|upload' } },
  stripe: {
    ordinary: 'listen|logs|trigger|fixtures, * list|retrieve|search',
    secrets: { '~/.config/stripe/config.toml': 'config --list' },
    acts: {
      'delete-remote': 'delete, * delete',
      'change-remote': 'post, refunds|payouts|transfers create, * cancel, * create|update|capture|confirm|pay --live',
    },
  },
};
