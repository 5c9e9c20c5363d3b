// Containers, clusters and infrastructure as code.
import type { Grade } from '../risk.ts';
import {
  CHECKS,
  createCredentialsGrade,
  createCriticalGrade,
  createDestroyGrade,
  createFetchGrade,
  createInstallGrade,
  createLowGrade,
  createMediumGrade,
  createPublishGrade,
  createSystemGrade,
  defineReadOnlyIfMatching,
  defineReadOnlyUnlessMatching,
  defineSubcommands,
  defineSubcommandsWithDefault,
  defineWrapper,
  forbidArguments,
  INSPECTS,
  MANAGES_CREDENTIALS,
  matchArguments,
  PIPED_COMMANDS,
  type Program,
  type ProgramTable,
  READ_ONLY,
} from './program.ts';

const RUNS_CONTAINER = createCriticalGrade('can run any command, with any directory of the machine mounted');
const COMPOSE_FILE_FROM_INPUT = /(?:^| )(?:-f|--file)[ =](?:-|\/dev\/\S+) /;
const SERVER_OPTION = /(?:^| )(?:-[A-Z]?s|--server\b(?!-))/;
const OUTPUT_WITHOUT_SECRET = /^(?:-no-color|-json|(?:-raw )?(?!.*(?:secret|passw|token|key))\w+)?$/i;
const SECRETS_OR_FILE = /secret|^(?:--raw|-[a-zA-Z]*[fk]$|--filename|--kustomize)/i;

const INTERACTIVE_OPTION = /(?:^| )(?:-[dt]?i[dt]?|--interactive) /;
const IN_CLUSTER: Grade = { risk: 'high', reason: 'can run any command in the cluster', effect: 'code' };
const IN_CONTAINER = defineWrapper({
  reason: 'can run any command in a container',
  skippedOperandCount: 1,
  optionsWithValues: '-e -u -w -v --env --user --workdir',
  minimumGrade: createMediumGrade('runs a command in a container'),
});
const IN_MACHINE = createCriticalGrade('can run any command in a virtual machine or container');
const REMOVES_CONTAINERS = createDestroyGrade('can delete containers, images or volumes');
const BUILDS_IMAGE: Program = {
  ...createMediumGrade('can build any Dockerfile, which runs its steps'),
  configFiles: 'Dockerfile',
  escalations: [[/--push\b/, createPublishGrade('publishes an image')]],
};
const STARTS_CONTAINERS = createMediumGrade('can start or stop containers');

const COMPOSE = defineSubcommands(
  {
    'ps logs images ls top version port': READ_ONLY,
    config: defineReadOnlyUnlessMatching(/^(?:-[a-z]*o|--(?:output|environment|lock))/),
    'run exec': IN_CONTAINER,
    'up start stop restart pull': { ...STARTS_CONTAINERS, configFiles: 'compose.yml compose.yaml docker-compose.yml' },
    build: BUILDS_IMAGE,
    'down rm kill': { ...STARTS_CONTAINERS, escalations: [[/(?:^| )(?:-v|--volumes)\b/, REMOVES_CONTAINERS]] },
    push: createPublishGrade('can publish an image'),
  },
  {
    optionsWithValues: '-f -p --file --project-name --profile --env-file',
    escalations: [[COMPOSE_FILE_FROM_INPUT, { ...RUNS_CONTAINER, fixedArgumentGrade: PIPED_COMMANDS }]],
  },
);

const CONTAINER_COMMANDS: ProgramTable = {
  'ps ls list images logs inspect version info stats top port history df diff events': READ_ONLY,
  search: INSPECTS,
  'run create': {
    ...RUNS_CONTAINER,
    fixedArgumentGrade: createMediumGrade('runs one command in a container'),
    escalations: [[INTERACTIVE_OPTION, { ...RUNS_CONTAINER, fixedArgumentGrade: PIPED_COMMANDS }]],
  },
  exec: IN_CONTAINER,
  'build bake': BUILDS_IMAGE,
  'start stop restart kill pull tag': STARTS_CONTAINERS,
  'rm rmi prune': REMOVES_CONTAINERS,
  push: createPublishGrade('can publish an image'),
  cp: createSystemGrade('can write outside the project'),
  login: MANAGES_CREDENTIALS,
};

const CHANGES_CLUSTER = createPublishGrade('can change what runs in the cluster');
const REMOVES_RELEASE = createDestroyGrade('can remove a release from the cluster');
const RUNS_PROVIDERS = createMediumGrade("runs the project's providers with your cloud credentials");
const DESTROYS_INFRASTRUCTURE = createDestroyGrade('can destroy live infrastructure');
const CHANGES_INFRASTRUCTURE = createPublishGrade('can change live infrastructure');

export const INFRASTRUCTURE: ProgramTable = {
  'docker podman nerdctl finch': defineSubcommands(
    {
      ...CONTAINER_COMMANDS,
      compose: COMPOSE,
      'container image buildx builder system': defineSubcommands(CONTAINER_COMMANDS),
      'volume network context machine node service stack': defineSubcommands({
        'ls list inspect show ps services logs': READ_ONLY,
        'rm prune': REMOVES_CONTAINERS,
      }),
    },
    { ...RUNS_CONTAINER, optionsWithValues: '--context -H', versionOptions: '-v' },
  ),
  'docker-compose podman-compose': COMPOSE,
  'vagrant lxc incus multipass limactl colima minikube kind k3d': defineSubcommandsWithDefault(
    {
      'status global-status list ls info version ip get': READ_ONLY,
      'box snapshot plugin image profile addons cluster': defineSubcommands({ 'list ls': READ_ONLY }),
      'validate logs': INSPECTS,
      'up start stop halt suspend create load': createMediumGrade('can start or stop a virtual machine or cluster'),
      'destroy delete purge': createDestroyGrade('can delete a virtual machine or cluster'),
    },
    IN_MACHINE,
  ),
  act: defineSubcommandsWithDefault({ '-l --list': defineReadOnlyIfMatching(/^$/) }, IN_MACHINE),
  'kubectl oc k': defineSubcommands(
    {
      'get describe': {
        ...createMediumGrade('can read any object in the cluster, secrets included'),
        defaultSubcommand: INSPECTS,
        readOnly: forbidArguments(SECRETS_OR_FILE),
        escalations: [[/(?:^|[ ,])secrets?\b/i, createCredentialsGrade("can read the cluster's secrets")]],
      },
      'logs top explain version api-resources api-versions cluster-info events wait whoami': READ_ONLY,
      'diff kustomize': INSPECTS,
      auth: defineSubcommandsWithDefault({ 'can-i whoami': READ_ONLY }, CHANGES_CLUSTER),
      plugin: defineSubcommands({ list: READ_ONLY }),
      'exec run debug attach': {
        ...IN_CLUSTER,
        fixedArgumentGrade: { risk: 'high', reason: 'runs a command in the cluster' },
      },
      'delete drain': createDestroyGrade('can delete anything in the cluster'),
      config: defineSubcommandsWithDefault(
        {
          'current-context get-contexts get-clusters get-users': READ_ONLY,
          view: { ...MANAGES_CREDENTIALS, readOnly: forbidArguments(/^--(?:raw|flatten)/) },
        },
        MANAGES_CREDENTIALS,
      ),
      rollout: defineSubcommandsWithDefault({ 'status history': READ_ONLY }, CHANGES_CLUSTER),
      'port-forward proxy': createMediumGrade('can open a tunnel to the cluster'),
    },
    {
      defaultSubcommand: CHANGES_CLUSTER,
      optionsWithValues: '-n --namespace --context --kubeconfig',
      escalations: [[SERVER_OPTION, createFetchGrade('can send your cluster credentials to any host')]],
    },
  ),
  helmfile: defineSubcommandsWithDefault(
    { 'list status diff lint template': INSPECTS, version: READ_ONLY, 'destroy delete': REMOVES_RELEASE },
    CHANGES_CLUSTER,
  ),
  helm: defineSubcommands(
    {
      'list ls status history show search lint template version env': defineReadOnlyUnlessMatching(
        /^--(?:repo|dependency-update|enable-dns)/,
      ),
      diff: INSPECTS,
      'get package pull': createMediumGrade('can read releases or fetch charts'),
      'repo dependency dep': defineSubcommands({ 'list ls': READ_ONLY }),
      'uninstall delete': REMOVES_RELEASE,
      plugin: defineSubcommandsWithDefault({ 'list ls': READ_ONLY }, createInstallGrade('can install any plugin')),
    },
    { defaultSubcommand: CHANGES_CLUSTER, optionsWithValues: '-n --namespace --kube-context' },
  ),
  'terraform tofu': defineSubcommands(
    {
      version: READ_ONLY,
      fmt: {
        ...CHECKS,
        readOnly: (args) => args.some(({ value }) => value === '-check') && forbidArguments(/^-(?:write|check=)/)(args),
      },
      'validate graph get': INSPECTS,
      providers: { ...INSPECTS, readOnly: matchArguments(/^$/) },
      output: {
        ...createMediumGrade('can print outputs, which may contain secrets'),
        readOnly: matchArguments(OUTPUT_WITHOUT_SECRET),
      },
      show: { ...RUNS_PROVIDERS, readOnly: matchArguments(/^(?:-no-color)?$/) },
      'plan init test console': RUNS_PROVIDERS,
      state: defineSubcommandsWithDefault(
        { 'list show': READ_ONLY, pull: createCredentialsGrade('prints the state, with the secrets in it') },
        CHANGES_INFRASTRUCTURE,
      ),
      workspace: defineSubcommandsWithDefault(
        { 'list show': READ_ONLY, select: createLowGrade('switches the workspace') },
        CHANGES_INFRASTRUCTURE,
      ),
      destroy: DESTROYS_INFRASTRUCTURE,
    },
    { defaultSubcommand: CHANGES_INFRASTRUCTURE, versionOptions: '-v -version' },
  ),
  'terragrunt pulumi cdk cdktf sam serverless sls sst packer': defineSubcommands(
    {
      'version whoami': READ_ONLY,
      'fmt validate graph providers about': INSPECTS,
      'plan preview diff synth init show output build list ls info': RUNS_PROVIDERS,
      'stack state workspace': defineSubcommandsWithDefault(
        { 'ls list history': READ_ONLY, 'show output': RUNS_PROVIDERS },
        CHANGES_INFRASTRUCTURE,
      ),
      'destroy remove': DESTROYS_INFRASTRUCTURE,
    },
    { defaultSubcommand: CHANGES_INFRASTRUCTURE },
  ),
  'ansible ansible-playbook ansible-console ansible-pull salt salt-call puppet': defineSubcommandsWithDefault(
    { '--syntax-check --list-hosts --list-tasks --list-tags': INSPECTS },
    createCriticalGrade('can run any command, here or on other machines'),
  ),
};
