/** The committed provider lock file. Synth copies it into each stack's folder. */
export const PROJECT_LOCK_FILE = 'terraform.lock.hcl';
export const STACK_LOCK_FILE = '.terraform.lock.hcl';

/** Lies beside each stack's Terraform, so that `review` can name the fields behind a change. */
export const FIELDS_FILE = 'fields.json';

export interface FieldsFile {
  readonly kind: string;
  /** The value of each row of the kind's field table. */
  readonly fields: Readonly<Record<string, unknown>>;
}
