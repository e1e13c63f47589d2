import { mapStrings } from '../../config/mapping';

/** Makes a value fit for Terraform, as `literal` does. */
export type Escape = <Value>(value: Value) => Value;

/**
 * Makes every string in a value, keys included, stay as it is in Terraform. Apply it once, to
 * users' text, before any reference is joined in.
 */
export function literal<Value>(value: Value): Value {
  return mapStrings(value, escape);
}

function escape(text: string): string {
  return (
    text
      // Terraform misreads an escape that follows its own sign, so a run of signs is spelled out.
      .replace(/[$%]+\{?/g, (run) => {
        if (!run.endsWith('{')) return run;
        return run.length === 2 ? run.charAt(0) + run : `\${"${run.slice(0, -1)}"}{`;
      })
      // cdktf would resolve text that looks like one of its own tokens.
      .replace(/(TfToken)(\[)|(\de)(\+)(?=289)/g, '$1$3${"$2$4"}')
  );
}
