import { TimeProvider } from '@cdktf/provider-time/lib/provider';
import { Sleep, type SleepConfig } from '@cdktf/provider-time/lib/sleep';
import type { Construct } from 'constructs';
import { requireProvider } from '../core/providers';

/** A wait of fixed length, for what no API tells the end of. */
export class Pause extends Sleep {
  constructor(scope: Construct, id: string, config: SleepConfig) {
    super(scope, id, config);
    requireProvider(scope, 'time', '~> 0.13', TimeProvider);
  }
}
