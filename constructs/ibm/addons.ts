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
import { forget } from '../core/moves';
import { repairedWhen } from '../core/observation';
import { RecordedValue } from '../core/pin';
import { Step } from '../core/step';
import type { TerraformData } from '../core/terraform-data';
import { recordParameters } from './addon-parameters';
import type { RunningCluster } from './running-cluster';
import { onceSaved } from './saved-state';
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

/**
 * One resource per add-on, since the provider sends parameters only when a resource is created.
 * A step installs those for storage: a destroy would uninstall a resource before it deletes the cluster.
 */
export class Addons extends Construct {
  /** Done once the add-ons are healthy. */
  readonly ready: readonly ITerraformDependable[];

  constructor(scope: Construct, id: string, props: AddonsProps) {
    super(scope, id);
    const { cluster, addons, removeUnlisted, deletionProtection } = props;
    const installed = cluster.seen('addons');
    const isBuiltIn = ({ name }: AddonSpec): boolean => BUILT_IN_ADDONS.includes(name);
    const direct = addons.filter((addon) => isBuiltIn(addon) || isStorageAddon(addon.name));
    const other = addons.filter((addon) => !direct.includes(addon));
    const own = addons.filter((addon) => !isBuiltIn(addon));
    const listed = addons.map(({ name }) => name);
    // These come first, so an add-on that leaves the file goes even if its installation was cut short.
    const uninstall = (
      id: string,
      some: readonly AddonSpec[],
      preventDestroy: boolean,
    ): TerraformData =>
      new Step(this, id, {
        step: ibmSteps['uninstall-addon'],
        forEach: Object.fromEntries(some.map(({ name }) => [name, name])),
        input: { ...cluster.target, name: hcl`each.key` },
        current: { listed },
        dependsOn: props.after,
        lifecycle: { preventDestroy },
      });
    const storage = uninstall(
      'storage',
      own.filter(({ name }) => isStorageAddon(name)),
      deletionProtection,
    );
    // An older state has the provider's resources in its place.
    forget(this, [`ibm_container_addons.${storage.friendlyUniqueId}`]);
    const records = [
      storage,
      uninstall('cleanup', other, false),
      recordParameters(this, 'parameters', cluster, own),
    ];
    const installs = own.map(({ name, parameters }) => ({ name, parameters }));
    const after = [...props.after, ...onceSaved(this, 'state_saved', installs, records)];
    const resource = this.install({ ...props, addons: other, after }, installed);
    this.refuseReturnWithoutParameters(props, other, resource);

    const keepStorage = removeUnlisted && deletionProtection;
    const unlisted = hcl`setsubtract(keys(${installed}), ${[...BUILT_IN_ADDONS, ...listed].map(quoted)})`;
    const precondition = [
      ...direct.map(({ name, version = '' }) =>
        isReachable(installed, quoted(name), quoted(version), hcl`false`),
      ),
      ...(keepStorage ? [keepsStorage(this, unlisted)] : []),
    ];
    const settled = addons.map(({ name, version }) => {
      const live = hcl`${installed}[${quoted(name)}]`;
      const hasVersion = version ? hcl`${live}.version == ${quoted(version)}` : true;
      return hcl`try(${live}.isWorking && ${hasVersion}, false)`;
    });
    if (removeUnlisted) settled.push(hcl`length(${unlisted}) == 0`);
    this.ready = [
      new Step(this, 'settled', {
        step: ibmSteps['settle-addons'],
        isObserved: true,
        count: Number(settled.length > 0),
        input: { ...cluster.target, listed, direct, removeUnlisted, keepStorage },
        triggers: [
          repairedWhen(hcl`!alltrue(${settled})`, cluster.target.clusterId),
          addons.map(({ name, version = '' }) => `${name} ${version}`),
          { removeUnlisted, keepStorage },
        ],
        dependsOn: [resource, ...after],
        lifecycle: precondition.length > 0 ? { precondition } : undefined,
      }),
    ];
  }

  private install(props: AddonsProps, installed: Expression): ContainerAddons {
    const { cluster } = props;
    const [name, version] = [hcl`each.key`, hcl`each.value.version`];
    const parameters = hcl`each.value.parameters`;
    const isNew = hcl`!contains(keys(${installed}), ${name})`;
    // The provider reaches the target version by reinstalling, which loses data and parameters.
    const mayReinstall = hcl`length(${parameters}) == 0`;
    const timeout = cluster.target.timeouts.checks;
    const resource = new ContainerAddons(this, 'other', {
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
    affected: readonly AddonSpec[],
    resource: ContainerAddons,
  ): void {
    const names = addons.flatMap(({ name, parameters }) =>
      Object.keys(parameters).length > 0 ? name : [],
    );
    const now = hcl`plantimestamp()`;
    const missing = hcl`setsubtract(${affected.map(({ name }) => quoted(name))}, keys(${cluster.seen('addons')}))`;
    new RecordedValue(this, 'installed_at', {
      forEach: Object.fromEntries(names.map((name) => [name, name])),
      value: now,
      lifetime: cluster.target.clusterId,
      after: [resource],
    }).refuseChange({
      accepts: (since) => hcl`${since} == ${now} || !contains(${missing}, each.key)`,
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
  const reachable = hcl`distinct(compact(flatten([${live}.version, ${live}.upgrades, ${mayReinstall} ? ${live}.targetVersion : ""])))`;
  const choices = hcl`${isNew} ? "" : join(", ", ${reachable})`;
  return condition(
    hcl`${version} == "" || (${isNew} ? true : contains(${reachable}, ${version}))`,
    `addons[${name}].version ${version} cannot be reached. Give one of: ${choices}.`,
  );
}

/** Refuses to uninstall a storage add-on that the file does not list. */
function keepsStorage(scope: Construct, unlisted: Expression): Condition {
  const pattern = localValue(scope, 'storage_pattern', STORAGE_ADDON_PATTERN);
  const lost = hcl`[for name in ${unlisted} : name if can(regex(${pattern}, name))]`;
  return condition(
    hcl`length(${lost}) == 0`,
    `removeUnlistedAddons would uninstall ${hcl`join(", ", ${lost})`}. List it under addons, or remove removeUnlistedAddons.`,
  );
}
