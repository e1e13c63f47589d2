import type { z } from 'zod';
import type { Configs, KindName } from '../../config/kinds';
import type { DeclaredCluster } from '../../constructs/core/output-files';
import type { ReadDescriptor } from '../../constructs/core/step-descriptor';
import { blockOf, type TerraformInstance } from '../support/terraform';
import type { Plan } from './plan';

/** A declared cluster, with what a plan has just read of it. */
export class PlannedCluster<Name extends KindName = KindName> {
  readonly config: Configs[Name];
  private readonly paths: ReadonlyMap<string, string>;

  constructor(
    readonly declared: DeclaredCluster<Name>,
    readonly plan: Plan,
  ) {
    this.config = declared.config;
    const blocks = Object.entries({ ...declared.lookUps, ...declared.blocks });
    this.paths = new Map(blocks.map(([path, address]) => [address, path]));
  }

  /** The path below the cluster of a block or an instance. Undefined if it is no part of it. */
  pathOf(address: string): string | undefined {
    return this.paths.get(blockOf(address));
  }

  /** Its resources and look-ups. */
  get parts(): TerraformInstance[] {
    return this.plan.read.filter(({ address }) => this.pathOf(address) !== undefined);
  }

  /** The attributes of the part at a path, such as `autoscaler/config`. */
  part<Values>(path: string): Values | undefined {
    const found = this.plan.read.find(({ address }) => this.pathOf(address) === path);
    return found?.values as Values | undefined;
  }

  /** What the cluster's `Observation` with this read returned. */
  seen<Output extends z.ZodObject>(
    read: ReadDescriptor<z.ZodType, Output>,
  ): z.output<Output> | undefined {
    const observation = this.parts.find(
      ({ type, values }) => type === 'external' && (values.program as string[]).includes(read.name),
    );
    const result = observation?.values.result as { json: string } | undefined;
    return result && (JSON.parse(result.json) as z.output<Output>);
  }
}
