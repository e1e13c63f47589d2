import type { ITerraformDependable } from 'cdktf';
import type { Construct } from 'constructs';
import { canonicalJson, type FieldValue } from '../../config/fields';
import { literal } from './literal';
import { addMoves } from './moves';
import { TerraformData } from './terraform-data';

export interface GuardProps {
  /** From `fieldValues`, not escaped. Fields that may change in place are passed over. */
  readonly fields: readonly FieldValue[];
  /** Values are recorded only once these exist, so a failed first deploy stays correctable. */
  readonly after: readonly ITerraformDependable[];
  /** Whether replacing fields are refused too. */
  readonly deletionProtection: boolean;
  /** Recording starts afresh when this changes, such as the ID of a rebuilt cluster. */
  readonly lifetime?: unknown;
}

/** One instance of a guard. */
export interface GuardRecord {
  readonly field: string;
  readonly value: string;
  readonly remedy: string;
  /** The field has left the file, as it may. */
  readonly isWaived: boolean;
}

/** Fails the plan when a field that cannot change differs from the value it was deployed with. */
export class Guard extends TerraformData {
  constructor(scope: Construct, id: string, props: GuardProps) {
    const records: Record<string, GuardRecord> = {};
    const unset: string[] = [];
    for (const { path, rule, value } of props.fields) {
      const record = (key: string, recorded: string, remedy: string): void => {
        const isWaived = 'isRemovable' in rule && Boolean(rule.isRemovable) && value === null;
        records[key] = { field: path, value: recorded, remedy, isWaived };
      };
      if (rule.change === 'frozen') record(path, canonicalJson(value), rule.remedy);
      else if (rule.change === 'replacing' && props.deletionProtection) {
        record(path, canonicalJson(value), `${rule.remedy} ${ALLOW_REPLACING}`);
      } else if (rule.change === 'one-way') {
        record(value ? setKey(path) : path, value ? 'set' : 'unset', rule.remedy);
        if (!value) unset.push(path);
      }
    }

    super(scope, id, {
      forEach: literal(records),
      input: '${each.value.value}',
      triggers: props.lifetime,
      dependsOn: props.after,
      lifecycle: {
        ignoreChanges: ['input'],
        postcondition: [
          {
            condition: '${each.value.isWaived || self.input == each.value.value}',
            errorMessage:
              '${each.value.field} cannot change from ${self.input} to ${each.value.value}. ${each.value.remedy}',
          },
        ],
      },
    });

    // A record cannot be both compared and updated. Setting a one-way field therefore swaps its
    // record for another, and unsetting it moves that record back, where the comparison fails.
    const moved = unset.map((path) => ({
      from: `${this.address}[${JSON.stringify(setKey(path))}]`,
      to: `${this.address}[${JSON.stringify(path)}]`,
    }));
    addMoves(this, moved);
  }
}

const ALLOW_REPLACING = 'To rebuild it instead, set deletionProtection: false.';

const setKey = (path: string): string => `${path} (set)`;
