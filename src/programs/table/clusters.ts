import type { Family, Reach } from '../program.ts';
import { type ParsedOptions, valuesOf } from '../shell/options.ts';

const valued =
  '-n --namespace --context --kube-context --kubeconfig --cluster --user -o --output -f --filename --values -l --selector -c --container --set --timeout -k';
const local = (option: string) =>
  `${option}=kind-*|${option}=k3d-*|${option}=minikube|${option}=docker-desktop|${option}=rancher-desktop|${option}=orbstack`;

function inPod(options: ParsedOptions, args: string[]): Reach | undefined {
  const [action = '', , ...rest] = options.operands;
  if (!/^(exec|rsh)$/.test(action)) return undefined;
  const argv = args.includes('--') ? args.slice(args.indexOf('--') + 1) : rest;
  return { reads: valuesOf(options, '--kubeconfig'), elsewhere: { argv, remote: true } };
}

export const clusters: Family = {
  'kubectl oc k': {
    valued,
    hostOptions: '-s --server',
    reach: (options, args) =>
      inPod(options, args) ?? {
        reads: valuesOf(options, '-f --filename').filter((file) => !file.includes('://')),
        addresses: valuesOf(options, '-f --filename').filter((file) => file.includes('://')),
      },
    ordinary: `${local('--context')}, --local, get secret* -o=name|-o=wide, get secret* -o=*.metadata.*|-o=*.type* !-o=*.data*|-o=*annotations*`,
    secrets: { '~/.kube/config': 'config view --raw|--flatten, whoami -t|--show-token' },
    writes: { '~/.kube/config': 'config set-credentials|set-cluster|set|unset|delete-*' },
    acts: {
      'read-secrets':
        'get secret|secrets|secret/*|secrets/*|secrets,*|*,secret* -o|--output|--template, create token, view-secret, extract',
      'change-secrets': 'create|patch|edit secret*',
      'change-access': 'create *rolebinding|*role|serviceaccount|sa, certificate approve, adm policy, auth reconcile',
      'delete-cloud': 'delete|delete-project|drain',
      deploy:
        'apply|create|replace|run|expose|new-app, set image|env|resources, rollout restart|undo|pause|resume, argo rollouts promote|abort|undo|restart',
      'change-cloud': 'patch|edit|scale|autoscale|label|annotate|taint|cordon|uncordon',
      'run-remote': 'debug|attach|cp',
    },
  },
  helm: {
    valued,
    hostOptions: '--kube-apiserver',
    ordinary: local('--kube-context'),
    acts: {
      deploy: 'install|upgrade|rollback',
      'delete-cloud': 'uninstall|delete|del|un',
      publish: 'push|cm-push',
      install: 'plugin install',
      'read-secrets': 'secrets view|decrypt',
    },
  },
  'helmfile skaffold kapp tanka tk devspace': {
    acts: { deploy: 'apply|sync|deploy|run', 'delete-cloud': 'destroy|delete|purge|prune' },
  },
  argocd: {
    hostOptions: '--server',
    acts: {
      'delete-cloud': '* delete|rm',
      deploy: 'app sync|create|rollback|set|patch',
      'read-secrets': 'account generate-token, admin initial-password',
    },
  },
  flux: {
    acts: {
      'delete-cloud': 'delete|uninstall',
      deploy: 'bootstrap|install|reconcile|create !--export',
      'change-cloud': 'suspend|resume',
      publish: 'push',
    },
  },
  'eksctl kops kubeadm talosctl istioctl linkerd velero nomad': {
    acts: {
      'delete-cloud': 'delete|reset|uninstall|stop|drain, * delete|stop|purge',
      deploy: 'create|install|upgrade|apply|apply-config|run|init|join, job run|revert|dispatch, restore create',
      'change-cloud': 'scale|update|rolling-update',
    },
  },
  'kustomize kubectx kubens k9s stern kubeconform kube-linter': {},
};
