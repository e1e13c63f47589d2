import type { Construct } from 'constructs';
import { API_ADDRESS, fields, MASTER_DISK, MASTER_SIZE } from '../../config/azure-upi/fields';
import { MASTERS } from '../../config/azure-upi/names';
import { architectureOf, hasDefaultSize, machinesOf } from '../../config/azure-upi/pools';
import type { AzureUpiConfig } from '../../config/azure-upi/schema';
import { unrecordedDefaultSizes } from '../../config/azure-upi/sizes';
import {
  condition,
  hcl,
  localValue,
  quoted,
  type Condition,
  type Expression,
} from '../core/expression';
import { TerraformData } from '../core/terraform-data';
import { recordIn, type InstallStorage } from './install-storage';
import type { Master } from './master';

const MASTER_DISK_TYPE = 'installConfig.controlPlane.platform.azure.osDisk.diskType';

export interface LiveFieldsProps {
  readonly config: AzureUpiConfig;
  readonly masters: readonly Master[];
  readonly storage: InstallStorage;
  /** The internal load balancer's. */
  readonly apiAddress: string;
}

interface Comparison {
  readonly field: string;
  readonly subject: string;
  readonly live: Expression;
  /** The file's value first. */
  readonly accepted: readonly [Expression, ...Expression[]];
}

function conditionOf({ field, subject, live, accepted }: Comparison): Condition {
  const remedy = fields[field]?.remedy ?? 'Change it back in Azure.';
  const texts = accepted.map((value) => hcl`lower(${value})`);
  return condition(
    hcl`contains(${texts}, lower(${live}))`,
    `${field} is ${accepted[0]} by the file, but ${subject} has ${live}. ${remedy}`,
  );
}

function masterComparisons({ config, masters, storage }: LiveFieldsProps): Comparison[] {
  const { installConfig } = config;
  const { type, osDisk } = machinesOf(installConfig, 'master');
  const earlier = quoted(unrecordedDefaultSizes(architectureOf(installConfig)).master);
  // A running cluster keeps the default that it was installed with.
  const installedWith = hasDefaultSize(installConfig, 'master')
    ? [hcl`try(${recordIn(storage.container)}.defaultMasterSize, ${earlier})`]
    : [];
  return masters.flatMap(({ vm }, position): Comparison[] => {
    const subject = MASTERS[position] as string;
    const disk = hcl`${vm}.os_disk[0]`;
    return [
      {
        subject,
        field: MASTER_SIZE,
        live: hcl`${vm}.size`,
        accepted: [quoted(type), ...installedWith],
      },
      {
        subject,
        field: MASTER_DISK,
        live: hcl`${disk}.disk_size_gb`,
        accepted: [hcl`${osDisk.diskSizeGB}`],
      },
      {
        subject,
        field: MASTER_DISK_TYPE,
        live: hcl`${disk}.storage_account_type`,
        accepted: [quoted(osDisk.diskType)],
      },
    ];
  });
}

/**
 * Fails the plan while Azure differs from the file in what Terraform must not change. The
 * resources ignore these attributes, which therefore show what the provider has just read.
 */
export function compareLiveFields(scope: Construct, props: LiveFieldsProps): void {
  const comparisons = masterComparisons(props);
  const { internalApiAddress } = props.config;
  if (internalApiAddress) {
    comparisons.push({
      field: API_ADDRESS,
      subject: 'the internal load balancer',
      live: localValue(scope, 'live_api_address', props.apiAddress),
      accepted: [quoted(internalApiAddress)],
    });
  }
  new TerraformData(scope, 'live_fields', {
    lifecycle: { precondition: comparisons.map(conditionOf) },
  });
}
