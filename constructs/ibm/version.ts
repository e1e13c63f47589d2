import type { ITerraformDependable, TerraformResource } from 'cdktf';
import { Construct } from 'constructs';
import { DataIbmContainerClusterVersions } from '../../.gen/providers/ibm/data-ibm-container-cluster-versions';
import {
  oldestUpgradableTo,
  parseVersion,
  VERSION_REMEDIES,
  type MinorVersion,
} from '../../config/ibm-roks/version';
import { condition, hcl, localValue, type Condition, type Expression } from '../core/expression';
import { RecordedValue } from '../core/pin';
import { Step } from '../core/step';
import type { AccountTarget } from './step-inputs';
import { ibmSteps } from './steps';

export interface OpenShiftVersionProps extends AccountTarget {
  /** `default`, `latest` or a minor version such as `4.20`. Not a reference. */
  readonly version: string;
  readonly clusterName: string;
}

/** Versions are compared as one number each, since as text or decimals 4.9 is above 4.15. */
const rank = ({ major, minor }: MinorVersion): number => major * 1000 + minor;
const rankOf = (text: Expression): Expression =>
  hcl`sum([for i, part in regex("^([0-9]+)[.]([0-9]+)", ${text}) : part * (i == 0 ? 1000 : 1)])`;

/** A cluster's version without the patch level, which IBM raises by itself. */
export function minorVersionOf(cluster: TerraformResource): Expression {
  return hcl`regex("^[0-9]+[.][0-9]+", ${cluster}.kube_version)`;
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
        new Step(this, 'workers_check', {
          step: ibmSteps['check-upgrade'],
          input: props,
          triggers: version,
        }),
      ];
      return;
    }

    const offered = new DataIbmContainerClusterVersions(this, 'offered');
    const candidates =
      version === 'latest'
        ? hcl`${offered}.valid_openshift_versions`
        : hcl`[${offered}.default_openshift_version]`;
    const highest = hcl`try(max([for v in ${candidates} : ${rankOf(hcl`v`)}]...), 0)`;
    const chosen = localValue(this, 'chosen', highest);
    this.kubeVersion = `${hcl`floor(${chosen} / 1000)`}.${hcl`${chosen} % 1000`}_openshift`;
    // The provider hides a failed look-up behind empty values.
    const message = 'IBM Cloud listed no OpenShift versions. Check the API key and try again.';
    this.preconditions = [condition(hcl`${chosen} > 0`, message)];
  }

  /** Fails the plan on a change that IBM Cloud cannot make, which the provider would force. */
  refuseBadChanges(running: Expression, clusterId: string, isProtected: boolean): void {
    const { version } = this.props;
    const first = new RecordedValue(this, 'check', { value: version, lifetime: clusterId });
    // Even a state of release 0.1.0 has this record, so it keeps that cluster from being made anew.
    first.lifecycle = { ...first.lifecycle, preventDestroy: isProtected };
    const complaint = (): string => `openshiftVersion cannot change from ${running} to ${version}.`;
    const demand = (remedy: string, accepts: (firstVersion: Expression) => Expression): void =>
      first.refuseChange({ accepts, complaint, remedy });
    const wanted = parseVersion(version);
    if (wanted) {
      const oldest = rank(oldestUpgradableTo(wanted));
      demand(VERSION_REMEDIES.downgrade, () => hcl`${rankOf(running)} <= ${rank(wanted)}`);
      demand(VERSION_REMEDIES.skip, () => hcl`${rankOf(running)} >= ${oldest}`);
    } else if (version === 'latest') {
      demand(VERSION_REMEDIES.latest, (firstVersion) => hcl`${firstVersion} == "latest"`);
    }
  }
}
