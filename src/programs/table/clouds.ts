import { matchCommand } from '../patterns.ts';
import type { Family, Program, Reach } from '../program.ts';
import { hasOption, type ParsedOptions, valuesOf } from '../shell/options.ts';
import { destroysData } from '../sql.ts';

const bucket = /^[a-z][\w-]+:|^https:/;

/** `cp` and `sync` between this machine and a bucket. */
const objectCopy =
  (patterns: string) =>
  (options: ParsedOptions): Reach | undefined => {
    const match = matchCommand(patterns, options);
    const given = match ? options.operands.slice(match.end) : [];
    // An operand after an option is that option's value, if the source and target are there without it.
    const plain = given.filter((_, index) => index < 2 || !options.afterOption.has(index + match!.end));
    const paths = plain.length > 2 && options.afterOption.has(match!.end) ? plain.slice(1) : plain;
    const target = paths.pop();
    if (!match || !target) return undefined;
    const reads = paths.filter((path) => !bucket.test(path));
    const command = match.words.join(' ');
    const moves = /(mv|move)$/.test(command) && reads.length < paths.length;
    if (!bucket.test(target)) return { reads, writes: [target], act: moves ? ['delete-cloud', command] : undefined };
    const deletes = moves || hasOption(options, '--delete -d --delete-unmatched-destination-objects --remove');
    return { reads, recursive: true, act: [deletes ? 'delete-cloud' : 'share', command] };
  };

/** Statements that a cloud's own tool passes to one of its databases. */
function statementsReach(options: ParsedOptions): Reach | undefined {
  const statements = valuesOf(options, '--query-string --queries --querytext --sql --statement').join('; ');
  const subcommand = options.operands.slice(0, 2).join(' ');
  return destroysData(statements) ? { act: ['delete-data', subcommand], guessed: true } : undefined;
}

/** Azure's API takes a POST for these. */
const postForSecrets = /\/list\w*(keys|secrets|credentials?|connectionstrings|sas)(\?|$)/i;
const postForQuery = /\/(query|resources|forecast|validate|whatif|check\w+|list\w*)(\?|$)/i;

function azureReach(options: ParsedOptions): Reach | undefined {
  const argv = valuesOf(options, '--command --scripts');
  if (matchCommand('... command|run-command invoke', options) && argv.length > 0)
    return { elsewhere: { argv, remote: true }, guessed: true };
  if (options.operands[0] !== 'rest') return statementsReach(options);
  const [method = 'get'] = valuesOf(options, '-m --method').map((each) => each.toLowerCase());
  const [url = ''] = valuesOf(options, '-u --url --uri');
  if (method === 'post' && postForSecrets.test(url)) return { act: ['read-secrets', 'rest'], guessed: true };
  if (/^(get|head|options)$/.test(method) || (method === 'post' && postForQuery.test(url))) return undefined;
  return { act: [method === 'delete' ? 'delete-cloud' : 'change-cloud', 'rest'], guessed: true };
}

/** For the many tools whose line is some nouns and then a verb. */
const nounsThenVerb = {
  'delete-cloud': '... delete|delete-*|destroy|remove|rm|purge|terminate|teardown|flush|clear|reimage|untag',
  deploy: '... deploy|redeploy|up|rollback|promote|publish|submit',
  'change-cloud':
    '... create|update|set|set-*|add|add-*|remove-*|patch|resize|scale|start|stop|restart|reboot|reset|rebuild|restore|import|enable|disable|deallocate|failover|swap|attach*|detach*|power-off|poweroff|shutdown|cancel|execute|invoke|call|unlink, * ... upgrade',
} satisfies Program['acts'];
const queries = '... list|list-*|ls|show|describe|get-iam-policy|help';

export const clouds: Family = {
  aws: {
    valued:
      '--profile --region --output --query --exclude --include --acl --cache-control --content-type --storage-class --expires-in --sse --query-string --sql --statement',
    hostOptions: '--endpoint-url',
    reach: (options) => objectCopy('s3 cp|sync|mv')(options) ?? statementsReach(options),
    ordinary:
      '--dryrun|--generate-cli-skeleton, eks update-kubeconfig, * help, * * help, logs start-query|stop-query|start-live-tail, cloudformation create-change-set',
    secrets: { '~/.aws': 'configure export-credentials, configure get *secret*|*token*' },
    writes: { '~/.aws': 'configure set *key*|*token*|*process*|*endpoint*, configure import' },
    acts: {
      'read-secrets':
        'secretsmanager get-secret-value|batch-get-secret-value, ssm get-parameter* --with-decryption, kms decrypt, sts get-session-token|get-federation-token|assume-role*, ' +
        '* get-login-password|get-authorization-token|get-token|get-role-credentials|get-password-data|generate-db-auth-token, iam create-access-key, apigateway get-api-key* --include-value|--include-values',
      'change-secrets': 'secretsmanager create-*|put-*|update-*|delete-*|rotate-*, ssm put-parameter|delete-parameter*',
      'change-access':
        'iam|organizations|sso-admin create-*|attach-*|detach-*|put-*|add-*|update-*|remove-*|delete-*|deactivate-*, * authorize-*|add-permission|put-*-policy|put-*-acl|put-public-access-block|delete-public-access-block',
      'delete-cloud':
        's3 rm|rb, * delete-*|batch-delete-*|terminate-*|deregister-*|purge-*|remove-*|release-*|schedule-key-deletion|close-account',
      'send-message': 'ses|sesv2|sqs|pinpoint* send-*, sns publish*',
      share: 's3 presign|website, s3api put-object|copy-object',
      'run-remote': 'ssm start-session, ecs execute-command',
      deploy:
        '* deploy|create-deployment|create-stack|update-stack|execute-change-set|update-function-code|update-service',
      'change-cloud':
        's3 mb, ssm send-command, lambda invoke, * create-*|put-*|modify-*|run-*|start-*|stop-*|reboot-*|restore-*|set-*|change-*|attach-*|detach-*|associate-*|disassociate-*|' +
        'enable-*|disable-*|register-*|revoke-*|reset-*|cancel-*|import-*|publish-*|batch-write-*|execute-*|admin-*-password|admin-delete-*|admin-create-*|update-* !--query-string',
    },
  },
  gcloud: {
    valued: '--project --region --zone --format --filter --account --configuration --limit --location --secret',
    reach: objectCopy('storage cp|rsync|mv'),
    ordinary: `config|components|topic|emulators, ${queries}`,
    secrets: { '~/.config/gcloud': 'auth ... print-*-token, config config-helper' },
    acts: {
      'read-secrets': '... secrets versions access, ... keys create, ... get-key-string, kms decrypt',
      'change-secrets': '... secrets create|delete|update, ... secrets versions add|destroy|disable',
      'change-access':
        '... *-iam-policy-binding|set-iam-policy, iam ... create|update|delete, compute firewall-rules create|update, sql users create|set-password',
      'run-remote': '... ssh|scp',
      ...nounsThenVerb,
    },
  },
  'gsutil s3cmd s5cmd mc azcopy b2': {
    valued: '-h -o -x',
    ordinary: 'rsync -n',
    reach: objectCopy('cp|copy|rsync|sync|mv|put|mirror'),
    acts: {
      'delete-cloud': 'rm|rb|del|remove',
      'change-access': 'acl|iam|defacl|anonymous set|ch, setacl|setpolicy',
      share: 'signurl|share',
      'change-cloud': 'mb',
    },
  },
  rclone: {
    ordinary: '-n',
    reach: objectCopy('copy|copyto|sync|move|moveto'),
    acts: { 'delete-cloud': 'delete|deletefile|purge|rmdir|rmdirs|cleanup', share: 'link|serve|rcat' },
    secrets: { '~/.config/rclone': 'config show|dump' },
  },
  az: {
    valued:
      '-g --resource-group -n --name --subscription -o --output --query -l --location --vault-name -f --file -m --method -u --url --uri --mode --command --scripts --queries --querytext',
    reach: azureReach,
    ordinary:
      'account set|clear, cache|config|configure|extension|bicep, repos pr create|show|list, boards, ad app|sp credential list',
    secrets: { '~/.azure': 'account get-access-token' },
    acts: {
      'read-secrets':
        'keyvault secret show|download, ... keys|credential list|show, ... list-keys|show-connection-string|list-publishing-*|generate-sas, acr login --expose-token, ' +
        '... secret show, --show-values, staticwebapp secrets list, ... appsettings|connection-string list, aks get-credentials -f=-|--file=-',
      'change-secrets':
        'keyvault secret|key set|delete|purge|import, ... keys|credential renew|regenerate, ... regenerate-key*|rotate-certs',
      'change-access':
        'role ... create|update|delete, ad ... create|create-for-rbac|reset|add|delete, keyvault set-policy',
      share: 'storage ... upload|upload-batch, storage ... sync !--delete-destination',
      ...nounsThenVerb,
      'delete-cloud': `${nounsThenVerb['delete-cloud']}, storage ... sync --delete-destination, deployment * create --mode=Complete|--mode=complete`,
      deploy: '... deploy|redeploy|up|config-zip, deployment * create, acr build, pipelines run',
    },
  },
  'doctl hcloud linode-cli scw oci openstack ibmcloud vultr-cli civo aliyun databricks': {
    ordinary: `auth|config|context|configure, ${queries}`,
    acts: nounsThenVerb,
  },
};
