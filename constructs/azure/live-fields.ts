import type { Construct } from 'constructs';
import { API_ADDRESS, fields } from '../../config/azure-upi/fields';
import { MASTERS } from '../../config/azure-upi/names';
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

const MASTER_POOL = 'installConfig.controlPlane.platform.azure';
const CHANGE_BACK = 'Change it back in Azure, on one master at a time.';

export interface LiveFieldsProps {
  readonly config: AzureUpiConfig;
  readonly masters: readonly Master[];
  /** The internal load balancer's. */
  readonly apiAddress: string;
}

interface Comparison {
  readonly field: string;
  readonly subject: string;
  /** One value, or several with spaces between them. */
  readonly live: Expression;
  readonly wanted: Expression;
}

function conditionOf({ field, subject, live, wanted }: Comparison): Condition {
  const remedy = fields[field]?.remedy ?? CHANGE_BACK;
  const shown = hcl`coalesce(tostring(${live}), "none")`;
  return condition(
    hcl`contains(split(" ", lower(${shown})), lower(${wanted}))`,
    `${field} is ${wanted} by the file, but ${subject} has ${shown}. ${remedy}`,
  );
}

/** What the file asks for must be there. What it leaves off may be switched on by hand. */
function masterComparisons({ vm, machine }: Master, subject: string): Comparison[] {
  const { security, diskEncryptionSetId, identityId } = machine;
  const disk = hcl`${vm}.os_disk[0]`;
  const identities = hcl`join(" ", flatten(${vm}.identity[*].identity_ids))`;
  const rows: [key: string, asked: string | number | boolean | undefined, live: Expression][] = [
    ['osDisk.diskSizeGB', machine.diskSizeGB, hcl`${disk}.disk_size_gb`],
    ['osDisk.diskType', machine.diskType, hcl`${disk}.storage_account_type`],
    ['osDisk.diskEncryptionSet', diskEncryptionSetId, hcl`${disk}.disk_encryption_set_id`],
    ['encryptionAtHost', machine.encryptionAtHost, hcl`${vm}.encryption_at_host_enabled`],
    ['settings (secureBoot)', security?.secureBoot, hcl`${vm}.secure_boot_enabled`],
    ['settings (vTPM)', security?.vTpm, hcl`${vm}.vtpm_enabled`],
    [
      'ultraSSDCapability',
      machine.ultraSsd,
      hcl`anytrue(${vm}.additional_capabilities[*].ultra_ssd_enabled)`,
    ],
    ['identity', identityId, identities],
  ];
  return rows.flatMap(([key, asked, live], position) => {
    if (!asked) return [];
    const wanted = localValue(vm, `asked_${position}`, asked);
    return { subject, field: `${MASTER_POOL}.${key}`, live, wanted };
  });
}

/**
 * Fails the plan while Azure differs from the file in what Terraform must not change. The
 * resources ignore these attributes, which therefore show what the provider has just read.
 */
export function compareLiveFields(scope: Construct, props: LiveFieldsProps): void {
  const comparisons = props.masters.flatMap((master, position) =>
    masterComparisons(master, MASTERS[position] as string),
  );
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
