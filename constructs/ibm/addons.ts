import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { ContainerAddons } from '../../.gen/providers/ibm/container-addons';
import {
  BUILT_IN_ADDONS,
  isStorageAddon,
  STORAGE_ADDON_PATTERN,
} from '../../config/ibm-roks/addons';
import {
  condition,
  hcl,
  localValue,
  quoted,
  type Condition,
  type Expression,
} from '../core/expression';
import { RecordedValue } from '../core/pin';
import { Step } from '../core/step';
import type { RunningCluster } from './running-cluster';
import { ibmSteps } from './steps';

export interface AddonSpec {
  readonly name: string;
  /** Left out: the installed version, or else IBM's default. */
  readonly version?: string;
  readonly parameters: Readonly<Record<string, string>>;
}

export interface AddonsProps {
  readonly cluster: RunningCluster;
  readonly addons: readonly AddonSpec[];
  readonly removeUnlisted: boolean;
  readonly deletionProtection: boolean;
  readonly after: readonly ITerraformDependable[];
}

/** One resource per add-on, since the provider sends parameters only when a resource is created. */
export class Addons extends Construct {
  readonly resources: readonly ContainerAddons[];
  /** Done once the add-ons are healthy. */
  readonly ready: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, props: AddonsProps) {
    super(scope, id);
    const { cluster, addons, removeUnlisted, deletionProtection } = props;
    const isUsed = addons.length > 0 || removeUnlisted;
    const installed = isUsed ? cluster.lookUpAddons() : hcl`tomap({})`;
    // A resource would uninstall these once they left the file, so the step sets their versions.
    const builtIn = addons.filter(({ name }) => BUILT_IN_ADDONS.includes(name));
    const own = addons.filter((addon) => !builtIn.includes(addon));
    const storage = own.filter(({ name }) => isStorageAddon(name));
    const other = own.filter(({ name }) => !isStorageAddon(name));
    this.resources = [
      this.install('storage', { ...props, addons: storage }, installed),
      this.install('other', { ...props, addons: other, deletionProtection: false }, installed),
    ];

    const listed = addons.map(({ name }) => name);
    const keepStorage = removeUnlisted && deletionProtection;
    const precondition = [
      ...builtIn.map(({ name, version = '' }) =>
        isReachable(installed, quoted(name), quoted(version), hcl`false`),
      ),
      ...(keepStorage ? [keepsStorage(this, installed, listed)] : []),
    ];
    this.refuseReturnWithoutParameters(props, installed);
    this.ready = [
      new Step(this, 'settled', {
        step: ibmSteps['settle-addons'],
        count: Number(isUsed),
        input: { ...cluster.target, listed, builtIn, removeUnlisted, keepStorage },
        triggers: [
          cluster.target.clusterId,
          addons.map(({ name, version = '' }) => `${name} ${version}`),
          { removeUnlisted, keepStorage },
        ],
        dependsOn: [...this.resources, ...props.after],
        lifecycle: precondition.length > 0 ? { precondition } : undefined,
      }),
    ];
  }

  private install(id: string, props: AddonsProps, installed: Expression): ContainerAddons {
    const { cluster, deletionProtection } = props;
    const [name, version] = [hcl`each.key`, hcl`each.value.version`];
    const parameters = hcl`each.value.parameters`;
    const isNew = hcl`!contains(keys(${installed}), ${name})`;
    // The provider reaches the target version by reinstalling, which loses data and parameters.
    const mayReinstall = deletionProtection ? hcl`false` : hcl`length(${parameters}) == 0`;
    const timeout = cluster.target.timeouts.checks;
    const resource = new ContainerAddons(this, id, {
      cluster: cluster.resource.id,
      resourceGroupId: cluster.resource.resourceGroupId,
      manageAllAddons: false,
      addons: [
        {
          name: String(name),
          // An empty version differs from the installed one, and would reinstall the add-on.
          version: String(
            hcl`${version} != "" ? ${version} : ${isNew} ? null : ${installed}[${name}].version`,
          ),
          // The provider forgets them once they are sent, and every plan would show them again.
          parametersJson: String(
            hcl`${isNew} && length(${parameters}) > 0 ? jsonencode(${parameters}) : null`,
          ),
        },
      ],
      timeouts: { create: timeout, update: timeout },
      dependsOn: [...props.after],
      lifecycle: {
        preventDestroy: deletionProtection,
        replaceTriggeredBy: [cluster.replaceTrigger],
        precondition: [isReachable(installed, name, version, mayReinstall)],
      },
    });
    const instances = props.addons.map(({ name, version = '', parameters }) => [
      name,
      { version, parameters },
    ]);
    resource.addOverride('for_each', Object.fromEntries(instances));
    return resource;
  }

  /** For an add-on that was uninstalled by hand, the provider plans an update, which sends none. */
  private refuseReturnWithoutParameters(
    { addons, cluster }: AddonsProps,
    installed: Expression,
  ): void {
    const names = addons.flatMap(({ name, parameters }) =>
      Object.keys(parameters).length > 0 ? name : [],
    );
    const now = hcl`plantimestamp()`;
    new RecordedValue(this, 'installed_at', {
      forEach: Object.fromEntries(names.map((name) => [name, name])),
      value: now,
      lifetime: cluster.target.clusterId,
      after: this.resources,
    }).refuseChange({
      accepts: (since) => hcl`${since} == ${now} || contains(keys(${installed}), each.key)`,
      complaint: () =>
        `addons[${hcl`each.key`}] was uninstalled by hand, and would return without its parameters.`,
      remedy: 'Remove it from the file, deploy, and add it again.',
    });
  }
}

/** Refuses a version to which IBM Cloud cannot take an installed add-on. */
function isReachable(
  installed: Expression,
  name: Expression,
  version: Expression,
  mayReinstall: Expression,
): Condition {
  const live = hcl`${installed}[${name}]`;
  const isNew = hcl`!contains(keys(${installed}), ${name})`;
  const reachable = hcl`distinct(compact(flatten([${live}.version, ${live}.allowed_upgrade_versions[*], ${mayReinstall} ? ${live}.target_version : ""])))`;
  const choices = hcl`${isNew} ? "" : join(", ", ${reachable})`;
  return condition(
    hcl`${version} == "" || (${isNew} ? true : contains(${reachable}, ${version}))`,
    `addons[${name}].version ${version} cannot be reached. Give one of: ${choices}.`,
  );
}

/** Refuses to uninstall a storage add-on that the file does not list. */
function keepsStorage(
  scope: Construct,
  installed: Expression,
  listed: readonly string[],
): Condition {
  const kept = [...BUILT_IN_ADDONS, ...listed].map(quoted);
  const pattern = localValue(scope, 'storage_pattern', STORAGE_ADDON_PATTERN);
  const lost = hcl`[for name in setsubtract(keys(${installed}), ${kept}) : name if can(regex(${pattern}, name))]`;
  return condition(
    hcl`length(${lost}) == 0`,
    `removeUnlistedAddons would uninstall ${hcl`join(", ", ${lost})`}. List it under addons, or set deletionProtection: false.`,
  );
}
