import type { ITerraformDependable, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { DataIbmContainerClusterVersions } from '../../.gen/providers/ibm/data-ibm-container-cluster-versions';
import {
  oldestUpgradableTo,
  parseVersion,
  VERSION_REMEDIES,
  type MinorVersion,
} from '../../config/ibm-roks/version';
import { Step } from '../core/step';
import { TerraformData } from '../core/terraform-data';
import { addressOf, condition, named, type Condition } from '../core/expressions';
import type { AccountTarget, CheckUpgradeInput } from './step-inputs';

export interface OpenShiftVersionProps extends AccountTarget {
  /** `default`, `latest` or a minor version such as `4.20`. Not a reference. */
  readonly version: string;
  readonly clusterName: string;
}

/** Versions are compared as one number each, since as text or decimals 4.9 is above 4.15. */
const rank = ({ major, minor }: MinorVersion): number => major * 1000 + minor;
const rankOf = (text: string): string =>
  `sum([for i, part in regex("^([0-9]+)[.]([0-9]+)", ${text}) : part * (i == 0 ? 1000 : 1)])`;

/** A cluster's version without the patch level, which IBM raises by itself. */
export function minorVersionOf(cluster: TerraformResource): string {
  return `\${regex("^[0-9]+[.][0-9]+", ${addressOf(cluster)}.kube_version)}`;
}

/** The version to ask IBM Cloud for, and the checks on a change of it. */
export class OpenShiftVersion extends Construct {
  /** As the provider wants it. */
  readonly kubeVersion: string;
  /** Whether a running cluster follows `kubeVersion`. */
  readonly isExplicit: boolean;
  readonly preconditions: readonly Condition[] = [];
  /** What an upgrade must wait for. */
  readonly checks: readonly ITerraformDependable[] = [];

  constructor(
    scope: Construct,
    id: string,
    private readonly props: OpenShiftVersionProps,
  ) {
    super(scope, id);
    const { version } = props;
    this.isExplicit = parseVersion(version) !== undefined;
    if (this.isExplicit) {
      this.kubeVersion = `${version}_openshift`;
      this.checks = [
        new Step<CheckUpgradeInput>(this, 'workers_check', {
          run: 'ibm/check-upgrade',
          input: props,
          triggers: version,
        }),
      ];
      return;
    }

    const offered = addressOf(new DataIbmContainerClusterVersions(this, 'offered'));
    const candidates =
      version === 'latest'
        ? `${offered}.valid_openshift_versions`
        : `[${offered}.default_openshift_version]`;
    const highest = `\${try(max([for v in ${candidates} : ${rankOf('v')}]...), 0)}`;
    const chosen = named(this, 'chosen', highest);
    this.kubeVersion = `\${floor(${chosen} / 1000)}.\${${chosen} % 1000}_openshift`;
    // The provider hides a failed look-up behind empty values.
    const message = 'IBM Cloud listed no OpenShift versions. Check the API key and try again.';
    this.preconditions = [condition(`${chosen} > 0`, message)];
  }

  /** Fails the plan on a change that IBM Cloud cannot make, which the provider would force. */
  refuseBadChanges(running: string, clusterId: string): void {
    const { version } = this.props;
    const refuse = (remedy: string): string =>
      `openshiftVersion cannot change from \${${running}} to ${version}. ${remedy}`;
    const wanted = parseVersion(version);
    const conditions: Condition[] = [];
    if (wanted) {
      const oldest = rank(oldestUpgradableTo(wanted));
      conditions.push(
        condition(`${rankOf(running)} <= ${rank(wanted)}`, refuse(VERSION_REMEDIES.downgrade)),
        condition(`${rankOf(running)} >= ${oldest}`, refuse(VERSION_REMEDIES.skip)),
      );
    } else if (version === 'latest') {
      conditions.push(condition('self.input == "latest"', refuse(VERSION_REMEDIES.latest)));
    }
    new TerraformData(this, 'check', {
      input: version,
      triggers: clusterId,
      lifecycle: {
        ignoreChanges: ['input'],
        postcondition: conditions.length > 0 ? conditions : undefined,
      },
    });
  }
}
