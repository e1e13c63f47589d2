import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project, Running } from '../support/project';
import type { Dice } from './dice';
import type { RemoteState } from './remote-state';
import type { ClusterFile, Disarm, Spot, World } from './world';

export const STACK = 'model';

export const filesOf = ({ beside, ...file }: ClusterFile) => ({
  ...beside,
  [`clusters/${STACK}.yaml`]: file,
});

interface Scene {
  readonly world: World;
  readonly dice: Dice;
  readonly spot: Spot;
  readonly remote?: RemoteState;
  kill(): void;
  /** SIGINT to Terraform and its children, as a terminal sends it. */
  interrupt(): void;
}

const forever = () => new Promise<void>(() => {});

const DISTURBANCES = {
  'plain deploy': () => () => undefined,
  'API failure': ({ world, spot }) => world.trap(spot, spot.isAfter ? 'drop' : 'refuse'),
  kill: ({ world, spot, kill }) => world.trap(spot, () => (kill(), forever())),
  SIGINT: ({ world, spot, interrupt }) => world.trap(spot, async () => interrupt()),
  // The cdktf CLI passes Ctrl-C on and exits, which hangs up Terraform's terminal. Terraform lives
  // just long enough to save the state, with the running step in it. A local state has that already.
  'Ctrl-C in cdktf': ({ world, spot, remote, interrupt, kill }) =>
    world.trap(spot, () => {
      remote?.onNextSave(kill);
      interrupt();
      // While it still plans, Terraform has nothing to save.
      setTimeout(kill, remote ? 30_000 : 0).unref();
      return forever();
    }),
  'cluster reads as missing': ({ world, dice }) => world.hideCluster(dice),
} satisfies Record<string, (scene: Scene) => Disarm>;

export type Disturbance = keyof typeof DISTURBANCES;

/** An edit makes few writes, and a first deploy many. */
function drawSpot(dice: Dice, world: World): Spot {
  const isAfter = dice.chance(50);
  const among = dice.chance(20) ? 'requests' : 'writes';
  if (world.places) return { among, index: dice.pick(world.places[among]), isAfter };
  if (among === 'requests') return { among, index: dice.below(20), isAfter };
  const index = world.hasCluster() ? dice.pick([0, 0, 0, 1, 1, 2]) : dice.below(8);
  return { among, index, isAfter };
}

/** Runs `terraform apply`. `struck` names the request that was disturbed, if the deploy got that far. */
export async function deploy(
  project: Project,
  disturbance: Disturbance,
  { world, dice, remote }: Pick<Scene, 'world' | 'dice' | 'remote'>,
) {
  await project.prepare(STACK);
  // Terraform saves a remote state every 20 seconds, which a deploy may count on. Where none does,
  // never is the worst case, and the same on a machine of any speed.
  project.env.TF_STATE_PERSIST_INTERVAL =
    world.hasCluster() && !world.waitsForSaves ? '3600' : '20';
  const pidFile = join(project.folder, 'terraform.pid');
  const disarm = DISTURBANCES[disturbance]({
    world,
    dice,
    remote,
    spot: drawSpot(dice, world),
    kill: () => running.kill(),
    interrupt: () => process.kill(-Number(readFileSync(pidFile, 'utf8')), 'SIGINT'),
  });
  const running: Running = project.run(
    'sh',
    ['-c', 'echo $$ >"$0" && exec terraform apply -auto-approve -input=false', pidFile],
    project.stackFolder(STACK),
  );
  const result = await running;
  const isPlanAccepted = /: (Creating|Modifying|Destroying)\.\.\./.test(result.output);
  return { ...result, struck: disarm(), isPlanAccepted };
}
