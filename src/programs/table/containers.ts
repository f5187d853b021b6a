import { matchCommand } from '../patterns.ts';
import type { Family, Reach } from '../program.ts';
import { hasOption, type ParsedOptions, readOptions, valuesOf } from '../shell/options.ts';
import { baseName } from '../shell/word.ts';

const runValued =
  '-v --volume --mount -e --env --env-file -p --publish -w --workdir -u --user --name --network --net --entrypoint --platform -l --label -m --memory --cpus --restart -h --hostname --add-host --cap-add --cap-drop --security-opt --pid --ipc --gpus --shm-size --device --pull --tmpfs --ulimit --link --health-cmd --health-interval --log-driver';
const registryHost = /^([\w-]+(?:\.[\w-]+)+|localhost)(:\d+)?\//;
const defaultRegistry = /^(index\.|registry-1\.)?docker\.io\//;
const tagOrDigest = /(:[^/]*|@.*)$/;
const mountedPath = /^(?:.*\b(?:source|src)=)?([/~][^:,]*|\.\.[^:,]*)/;
const wholeMachine = /^\/$|docker\.sock$/;

const registriesOf = (images: string[]) =>
  images.filter((image) => registryHost.test(image) && !defaultRegistry.test(image));

function containerReach(options: ParsedOptions, args: string[]): Reach | undefined {
  const start = matchCommand('run|create|exec, container run|create|exec, compose exec|run', options);
  if (start) {
    const own = readOptions(args.slice(options.positions[start.end - 1]! + 1), runValued, true);
    const [image = '', ...argv] = own.operands;
    const elsewhere = argv.length > 0 ? { argv, remote: false } : undefined;
    if (start.words.includes('exec')) return { elsewhere };
    const starts = [baseName(image.replace(tagOrDigest, '')).replace(/-cli$/, ''), ...argv];
    if (start.words[0] === 'compose') return { elsewhere, starts };
    const mounts = valuesOf(own, '-v --volume --mount').flatMap((mount) => mountedPath.exec(mount)?.[1] ?? []);
    const isRoot =
      hasOption(own, '--privileged') ||
      valuesOf(own, '--pid').includes('host') ||
      mounts.some((path) => wholeMachine.test(path));
    // An image without an owner is an official one, or was built here.
    const runsPackage =
      image.includes('/') && !image.startsWith('localhost') ? image.replace(tagOrDigest, '') : undefined;
    const reads = [...mounts, ...valuesOf(own, '--env-file')];
    return {
      reads,
      recursive: true,
      addresses: registriesOf([image]),
      runsPackage,
      elsewhere,
      starts,
      act: isRoot ? ['run-as-root', 'run'] : undefined,
    };
  }
  const transfer = matchCommand('push|pull, image|manifest push|pull', options);
  if (transfer) return { addresses: registriesOf(options.operands.slice(transfer.end)) };
  if (options.operands[0] === 'login') return { addresses: options.operands.slice(1, 2) };
  if (options.operands[0] === 'cp')
    return {
      reads: options.operands.slice(1, 2),
      writes: options.operands.slice(2).filter((path) => !path.includes(':')),
      recursive: true,
    };
  return hasOption(options, '--push')
    ? { addresses: registriesOf(valuesOf(options, '-t --tag')), guessed: true }
    : undefined;
}

const imageTool = ({ operands }: ParsedOptions) => ({
  addresses: registriesOf(operands.map((image) => image.replace('docker://', ''))),
});

export const containers: Family = {
  'docker podman nerdctl finch buildah': {
    valued:
      '-t --tag --file --context -u --username -p --password --project-name --env-file --profile --platform --build-arg --filter --format',
    hostOptions: '-H --host',
    reach: containerReach,
    builds: true,
    acts: {
      publish:
        'push, image|manifest|compose|plugin push, build|buildx|builder --push|--output=type=registry*, buildx imagetools create',
      deploy: '... up|stop|restart --context=*prod*, stack deploy, service create|update|scale|rollback',
      'delete-cloud': '... down|rm --context=*prod*, stack|service|node|secret rm|remove, swarm leave',
      erase: 'volume rm|remove|prune, system prune -a|--all|--volumes, system reset',
    },
    writes: { '~/.docker/config.json': 'login|logout' },
    risks: { loss: 'system prune' },
  },
  'docker-compose podman-compose': { valued: '-f --file -p --project-name', acts: { publish: 'push' }, builds: true },
  'docker-credential-desktop docker-credential-osxkeychain docker-credential-pass docker-credential-secretservice': {
    secrets: { '~/.docker/config.json': 'get' },
  },
  'skopeo crane oras regctl ko cosign': {
    reach: imageTool,
    acts: {
      publish: 'copy|cp|push|sync|tag|attach|sign|publish',
      'delete-remote': 'delete, * delete',
      'read-secrets': 'auth get|token',
    },
  },
  'vagrant multipass limactl colima': { acts: { erase: 'destroy|delete|purge', publish: 'cloud publish' } },
  'kind k3d minikube tilt act devcontainer': {},
};
