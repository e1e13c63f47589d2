import type { ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import { ContainerAddons } from '../../.gen/providers/ibm/container-addons';
import {
  BUILT_IN_ADDONS,
  isStorageAddon,
  STORAGE_ADDON_PATTERN,
} from '../../config/ibm-roks/addons';
import { condition, type Condition } from '../core/expressions';
import { Step } from '../core/step';
import { TerraformData } from '../core/terraform-data';
import type { RunningCluster } from './running-cluster';
import type { SettleAddonsInput } from './step-inputs';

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
    const installed = isUsed ? cluster.lookUpAddons() : 'tomap({})';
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
        isReachable(installed, `"${name}"`, `"${version}"`, 'false'),
      ),
      ...(keepStorage ? [keepsStorage(installed, listed)] : []),
    ];
    this.refuseReturnWithoutParameters(props, installed);
    this.ready = [
      new Step<SettleAddonsInput>(this, 'settled', {
        run: 'ibm/settle-addons',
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

  private install(id: string, props: AddonsProps, installed: string): ContainerAddons {
    const { cluster, deletionProtection } = props;
    const live = `${installed}[each.key]`;
    const isNew = `!contains(keys(${installed}), each.key)`;
    // The provider reaches the target version by reinstalling, which loses data and parameters.
    const mayReinstall = deletionProtection ? 'false' : 'length(each.value.parameters) == 0';
    const timeout = cluster.target.timeouts.checks;
    const resource = new ContainerAddons(this, id, {
      cluster: cluster.resource.id,
      resourceGroupId: cluster.resource.resourceGroupId,
      manageAllAddons: false,
      addons: [
        {
          name: '${each.key}',
          // An empty version differs from the installed one, and would reinstall the add-on.
          version: `\${each.value.version != "" ? each.value.version : ${isNew} ? null : ${live}.version}`,
          // The provider forgets them once they are sent, and every plan would show them again.
          parametersJson: `\${${isNew} && length(each.value.parameters) > 0 ? jsonencode(each.value.parameters) : null}`,
        },
      ],
      timeouts: { create: timeout, update: timeout },
      dependsOn: [...props.after],
      lifecycle: {
        preventDestroy: deletionProtection,
        replaceTriggeredBy: [cluster.idExpression],
        precondition: [isReachable(installed, 'each.key', 'each.value.version', mayReinstall)],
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
  private refuseReturnWithoutParameters({ addons, cluster }: AddonsProps, installed: string): void {
    const names = addons.flatMap(({ name, parameters }) =>
      Object.keys(parameters).length > 0 ? name : [],
    );
    new TerraformData(this, 'installed_at', {
      forEach: Object.fromEntries(names.map((name) => [name, name])),
      input: '${plantimestamp()}',
      triggers: cluster.target.clusterId,
      dependsOn: this.resources,
      lifecycle: {
        ignoreChanges: ['input'],
        postcondition: [
          condition(
            `self.input == plantimestamp() || contains(keys(${installed}), each.key)`,
            'addons[${each.key}] was uninstalled by hand, and would return without its parameters. Remove it from the file, deploy, and add it again.',
          ),
        ],
      },
    });
  }
}

/** Each argument is an expression. */
function isReachable(
  installed: string,
  name: string,
  version: string,
  mayReinstall: string,
): Condition {
  const live = `${installed}[${name}]`;
  const isNew = `!contains(keys(${installed}), ${name})`;
  const reachable = `distinct(compact(flatten([${live}.version, ${live}.allowed_upgrade_versions[*], ${mayReinstall} ? ${live}.target_version : ""])))`;
  return condition(
    `${version} == "" || (${isNew} ? true : contains(${reachable}, ${version}))`,
    `addons[\${${name}}].version \${${version}} cannot be reached. Give one of: \${${isNew} ? "" : join(", ", ${reachable})}.`,
  );
}

function keepsStorage(installed: string, listed: readonly string[]): Condition {
  const kept = JSON.stringify([...BUILT_IN_ADDONS, ...listed]);
  const lost = `[for name in setsubtract(keys(${installed}), ${kept}) : name if can(regex("${STORAGE_ADDON_PATTERN}", name))]`;
  return condition(
    `length(${lost}) == 0`,
    `removeUnlistedAddons would uninstall \${join(", ", ${lost})}. List it under addons, or set deletionProtection: false.`,
  );
}
