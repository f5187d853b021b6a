import type { Family, Program } from '../program.ts';

export const appDeployer: Program = {
  ordinary: 'local, invoke local, provision --preview',
  acts: {
    'change-secrets': 'secret set|remove|load',
    'read-secrets':
      'secret list, env get-values, env get-value *PASSWORD*|*SECRET*|*TOKEN*|*_KEY|*CONNECTION_STRING*, auth token, printenv',
    'delete-cloud': 'destroy|remove|delete|terminate|undeploy|down, * delete|remove',
    deploy: 'deploy|redeploy|bootstrap|sync|push|publish|rollback|up|provision, * deploy',
  },
};

export const infrastructure: Family = {
  'terraform tofu terragrunt': {
    valued: '-var -var-file -target -out',
    ordinary: 'output *_arn|*_name',
    acts: {
      'delete-cloud': 'destroy, apply -destroy, run-all|run destroy, workspace delete',
      deploy: 'apply, run-all|run apply, stacks * approve*|upload',
      'change-cloud': 'import|taint|untaint|force-unlock, state rm|mv|push|replace-provider',
      'read-secrets': 'state pull, output *password*|*secret*|*token*|*_key',
    },
    risks: { loss: 'destroy' },
  },
  pulumi: {
    acts: {
      'read-secrets': '--show-secrets, env open',
      'delete-cloud': 'destroy|down, stack rm, state delete',
      deploy: 'up|update',
      'change-cloud': 'import|cancel',
    },
  },
  'cdk cdktf sst serverless sls sam amplify eb chalice zappa azd kamal': appDeployer,
  'ansible-playbook': {
    valued: '-i -e -l -t -u',
    ordinary: '--check|-C|--syntax-check|--list-*|--version',
    acts: { deploy: '...' },
  },
  ansible: {
    valued: '-i -e -m -a -u --module-name',
    ordinary: '--check|-C|--list-hosts|--version, -m=ping|-m=setup|-m=debug',
    acts: { 'change-cloud': '...' },
  },
  'ansible-vault': { acts: { 'read-secrets': 'view|decrypt', 'change-secrets': 'rekey|edit' } },
  packer: { acts: { deploy: 'build' } },
  cap: { acts: { deploy: '* deploy*' } },
  'consul etcdctl': {
    hostOptions: '--endpoints',
    acts: { 'delete-data': 'kv delete, del, snapshot restore', 'change-remote': 'kv put, put' },
  },
  'tflint tfsec checkov infracost ansible-lint cfn-lint bicep': {},
};
