import { addMoves } from './moves';
import type { TerraformData } from './terraform-data';

/** Changing it would replace the instance, and so run its destroy step. */
const WAY_OUT = 'To destroy, set deletionProtection: false and do not use -target';

/**
 * Has the first thing that a destroy would remove refuse it while `isOn`. Terraform words that
 * refusal itself and takes only the address from us, so the instance's key names the setting.
 */
export function protectFromDestroy(first: TerraformData, isOn: boolean): void {
  first.addOverride('for_each', { [WAY_OUT]: true });
  first.lifecycle = { ...first.lifecycle, preventDestroy: isOn };
  addMoves(first, [{ from: first.address, to: `${first.address}[${JSON.stringify(WAY_OUT)}]` }]);
}
