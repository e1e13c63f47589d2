import type { InstallRecord } from '../../../../constructs/azure/install-record';
import type { SecretSources, StoreRef } from '../../../../constructs/azure/step-inputs';
import type { Kubernetes } from '../../../openshift/kubernetes';
import type { Arm } from '../arm';
import type { InstallStore } from '../install-store';

/** An installed cluster, as far as Azure shows it. */
export interface ClusterInAzure {
  readonly arm: Arm;
  readonly ref: StoreRef;
  readonly record: InstallRecord;
  readonly store: InstallStore;
  readonly sources: SecretSources;
}

export interface RunningCluster extends ClusterInAzure {
  readonly kubernetes: Kubernetes;
}

/** Plans and logs show it, so it holds no secret. */
export interface Difference {
  /** A key of the part's `fields`, or one that has left them. */
  readonly field: string;
  readonly file: string;
  readonly cluster: string;
  /** Why no deploy may settle it, starting with the field. It fails the plan, but not a destroy. */
  readonly refusal?: string;
  /** What makes the file true. By default `<field>: <cluster>`. */
  readonly line?: string;
  /** No change by hand can have caused it, so it is never held. */
  readonly isEdit?: boolean;
}

export interface Work {
  readonly due: readonly Difference[];
  /** These fields keep the cluster's value. */
  readonly held: readonly Difference[];
}

/** One side of a running cluster that follows the file. See `PartSpec` for what it is given. */
export interface Part<Wanted> {
  /** What the file says, in as many fields as can be changed by hand one without the other. */
  fields(wanted: Wanted): Readonly<Record<string, unknown>>;
  /** The fields of which `inAzure` tells all, so that their edits show without the cluster's API. */
  seenInAzure?(wanted: Wanted): readonly string[];
  /** Fields that the cluster keeps when they leave the file. */
  readonly keeps?: RegExp;
  /** Fields whose objects another part manages. They are held, so that they stay when it lets go. */
  yields?(wanted: Wanted): readonly string[];
  /** Whether an edit is applied even if no difference shows, as when it only removes something. */
  readonly appliesEveryEdit?: boolean;
  inAzure?(cluster: ClusterInAzure, wanted: Wanted): Promise<Difference[]>;
  /**
   * Only reads. Work that was cut short is a difference too.
   * @param edited the fields whose value in the file no deploy has applied
   */
  inCluster?(
    cluster: RunningCluster,
    wanted: Wanted,
    edited?: readonly string[],
  ): Promise<Difference[]>;
  /** Called if something is due, or its last call did not end. It is safe to run twice, and returns once the cluster has settled. */
  apply(cluster: RunningCluster, wanted: Wanted, work: Work): Promise<void>;
}
