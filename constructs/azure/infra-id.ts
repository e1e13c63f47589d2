import { RandomProvider } from '@cdktf/provider-random/lib/provider';
import { StringResource } from '@cdktf/provider-random/lib/string-resource';
import { TerraformLocal } from 'cdktf';
import type { Construct } from 'constructs';
import { INFRA_ID_ENDING, infraIdPrefix } from '../../config/azure-upi/names';
import { hcl } from '../core/expression';
import { RecordedValue } from '../core/pin';
import { requireProvider } from '../core/providers';

/** Without vowels it cannot spell a word that Azure reserves. */
const ALPHABET = 'bcdfghjklmnpqrstvwxz2456789';

/** The cluster's name with a random ending, which is drawn once and kept in the state. */
export function drawInfraId(scope: Construct, clusterName: string): string {
  requireProvider(scope, 'random', '~> 3.7', RandomProvider);
  const drawn = new StringResource(scope, 'infra_id_ending', {
    length: INFRA_ID_ENDING,
    lower: false,
    upper: false,
    numeric: false,
    special: true,
    overrideSpecial: ALPHABET,
  });
  const record = new RecordedValue(scope, 'infra_id', { value: drawn.result });
  // In a state of release 0.1.0 the record holds no value, and its own ID is the ending.
  const ending = hcl`coalesce(${record.recorded}, substr(${record}.id, 0, ${INFRA_ID_ENDING}))`;
  return new TerraformLocal(scope, 'drawn_infra_id', `${infraIdPrefix(clusterName)}-${ending}`)
    .asString;
}
