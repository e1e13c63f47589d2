import type { Construct } from 'constructs';
import { API_ADDRESS, fields, MASTER_DISK } from '../../config/azure-upi/fields';
import { MASTERS } from '../../config/azure-upi/names';
import { machinesOf } from '../../config/azure-upi/pools';
import type { AzureUpiConfig } from '../../config/azure-upi/schema';
import { Checks } from '../core/checks';
import {
  condition,
  hcl,
  localValue,
  quoted,
  type Condition,
  type Expression,
} from '../core/expression';
import type { Master } from './master';

const MASTER_DISK_TYPE = 'installConfig.controlPlane.platform.azure.osDisk.diskType';

export interface LiveFieldsProps {
  readonly config: AzureUpiConfig;
  readonly masters: readonly Master[];
  /** The internal load balancer's. */
  readonly apiAddress: string;
}

interface Comparison {
  readonly field: string;
  readonly subject: string;
  readonly live: Expression;
  readonly wanted: Expression;
}

function conditionOf({ field, subject, live, wanted }: Comparison): Condition {
  const remedy = fields[field]?.remedy ?? 'Change it back in Azure.';
  return condition(
    hcl`lower(${wanted}) == lower(${live})`,
    `${field} is ${wanted} by the file, but ${subject} has ${live}. ${remedy}`,
  );
}

function masterComparisons({ config, masters }: LiveFieldsProps): Comparison[] {
  const { osDisk } = machinesOf(config.installConfig, 'master');
  return masters.flatMap(({ vm }, position): Comparison[] => {
    const subject = MASTERS[position] as string;
    const disk = hcl`${vm}.os_disk[0]`;
    return [
      {
        subject,
        field: MASTER_DISK,
        live: hcl`${disk}.disk_size_gb`,
        wanted: hcl`${osDisk.diskSizeGB}`,
      },
      {
        subject,
        field: MASTER_DISK_TYPE,
        live: hcl`${disk}.storage_account_type`,
        wanted: quoted(osDisk.diskType),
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
      wanted: quoted(internalApiAddress),
    });
  }
  new Checks(scope, 'live_fields', comparisons.map(conditionOf));
}
