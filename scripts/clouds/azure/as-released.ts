import { mapStrings, mapValues } from '../../../config/mapping';
import type { Block, TerraformJson } from '../../project/stack-output';

const ONLY_FOR_RELEASED = '${local.keeps_former_mode ? 1 : 0}';
const NOT_FOR_RELEASED = '${local.keeps_former_mode ? 0 : 1}';

function blocksOfReleased(blocks: Readonly<Record<string, Block>>): Record<string, Block> {
  const kept = Object.entries(blocks).filter(([, { count }]) => count !== NOT_FOR_RELEASED);
  return mapValues(Object.fromEntries(kept), (block) => {
    const { count, ...single } = block;
    return count === ONLY_FOR_RELEASED ? single : block;
  });
}

/** What today's Terraform comes to for a cluster that release 0.1.0 deployed, in that release's words. */
export function asReleased(now: TerraformJson): TerraformJson {
  const { drawn_infra_id: drawn } = now.locals ?? {};
  const prefix = String(drawn).replace(/\$\{.*/, '');
  const infraId = `${prefix}\${substr(terraform_data.infra_id.id, 0, 5)}`;
  return mapStrings({ ...now, resource: mapValues(now.resource ?? {}, blocksOfReleased) }, (text) =>
    text
      .replaceAll('${local.drawn_infra_id}', () => infraId)
      .replace(/"%s\/%s", ([\w.]+\.principal_id), "(\w+)"/, '"%s/$2", $1'),
  );
}
