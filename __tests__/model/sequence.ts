import { Project, type Result } from '../support/project';
import { deploy, STACK, type Disturbance } from './deploy';
import { Dice } from './dice';
import type { RemoteState } from './remote-state';
import type { ClusterFile, World } from './world';

const RUNS: Record<Disturbance | 'destroy', number> = {
  'plain deploy': 5,
  'API failure': 5,
  kill: 3,
  SIGINT: 2,
  'Ctrl-C in cdktf': 3,
  'cluster reads as missing': 2,
  destroy: 1,
};

export type Tally = (group: string, name: string) => void;

/** One user, one cluster file, and the rules that hold whatever happens to them. */
export class Sequence {
  /** The moves so far. */
  readonly log: string[] = [];
  private readonly project: Project;
  private file: ClusterFile;
  /** The last file that a plan let through. */
  private accepted: ClusterFile;
  /** The file of the last deploy that succeeded. */
  private deployed?: ClusterFile;
  /** Whether the file holds an edit that a plan has the right to refuse. */
  private mayBeRefused = false;
  /** Whether a deploy has broken off since the last one that succeeded. */
  private isBroken = false;

  constructor(
    private readonly world: World,
    private readonly tally: Tally,
    private readonly remote?: RemoteState,
  ) {
    this.project = new Project({}, [world.standIn]);
    this.file = structuredClone(world.file);
    this.accepted = world.file;
  }

  async play(seed: number, rounds: number) {
    this.log.push(`The state is ${this.remote ? 'remote' : 'local'}.`);
    this.log.push(`The file is ${JSON.stringify(this.file)}`);
    const dice = new Dice(`${seed}`);
    if (this.world.startsInstalled) {
      await this.deploy('plain deploy', dice);
      this.world.afterInstall?.();
    }
    // Each round has its own dice, so that an unforeseen outcome does not change all later ones.
    for (let round = 0; round < rounds; round++) await this.round(new Dice(`${seed}.${round}`));

    this.restore();
    const rule = 'the accepted file, recover and a deploy reach exit 0';
    const recovered = await this.recover();
    const last = recovered.code === 0 ? await this.deploy('plain deploy', dice) : recovered;
    this.check(rule, failureOf(last));
  }

  private async round(dice: Dice) {
    const run = dice.weighted(RUNS);
    const wantsRecover = dice.chance(this.isBroken ? 60 : 5);
    if (dice.chance(35) && this.isBroken && this.deployed) this.takeBack();
    for (let left = 2 + dice.below(3); left > 0; left--) this.change(dice);
    if (wantsRecover && (await this.recover()).code !== 0 && this.mayBeRefused) {
      this.restore();
      await this.recover();
    }
    if (run === 'destroy') await this.attempt(run, () => this.project.destroy(STACK));
    else await this.deploy(run, dice);
  }

  private change(dice: Dice) {
    const { allowedEdits, refusedEdits, changesByHand } = this.world;
    const kind = dice.weighted({ 'allowed edit': 8, 'refused edit': 1, 'change by hand': 5 });
    const isByHand = kind === 'change by hand';
    if (isByHand && !this.world.hasCluster()) return;
    const edits = kind === 'refused edit' ? refusedEdits : allowedEdits;
    const name = dice.pick(Object.keys(isByHand ? changesByHand : edits));
    const before = JSON.stringify(this.file);
    const choice = isByHand ? changesByHand[name]!(dice) : edits[name]!(this.file, dice);
    if (!isByHand && JSON.stringify(this.file) === before) return;
    this.mayBeRefused ||= kind === 'refused edit';
    this.tally('moves', kind);
    this.log.push(`${kind}: ${name} ${JSON.stringify(choice) ?? ''}`);
  }

  /** As people do after a deploy broke off. What cannot be undone, such as an upgrade, is refused. */
  private takeBack() {
    this.file = structuredClone(this.deployed);
    this.mayBeRefused = true;
    this.tally('moves', 'take the edits back');
    this.log.push('take the edits back');
  }

  private restore() {
    this.file = structuredClone(this.accepted);
    this.mayBeRefused = false;
    this.log.push('restore the accepted file');
  }

  private recover() {
    return this.attempt('recover', () => this.project.command('recover', STACK));
  }

  private async deploy(disturbance: Disturbance, dice: Dice) {
    const { world, remote, project } = this;
    const result = await this.attempt(disturbance, () =>
      deploy(project, disturbance, { world, dice, remote }),
    );
    const { code, struck, isPlanAccepted } = result;
    this.tally('deploys by exit code', `${code ?? 'killed'}`);
    if (struck) this.tally('deploys that met their disturbance', disturbance);
    if (!struck && !this.isBroken && !this.mayBeRefused) {
      this.check('an undisturbed deploy of allowed edits succeeds', failureOf(result));
    }

    const isRefused = code !== 0 && this.mayBeRefused && !(struck && isPlanAccepted);
    if (isRefused) this.restore();
    else if (code === 0 || isPlanAccepted) this.accepted = structuredClone(this.file);
    if (code !== 0) {
      this.isBroken ||= isPlanAccepted;
      return result;
    }

    this.isBroken = this.mayBeRefused = false;
    this.deployed = this.accepted;
    this.check('after exit 0 the stand-in equals the file', world.differences(this.file));
    const plan = await project.plan(STACK);
    this.check('after exit 0 the next plan is empty', failureOf(plan));
    return result;
  }

  /** Lets the product run on the file as it is now. */
  private async attempt<Outcome extends Result & { struck?: string }>(
    move: string,
    run: () => Promise<Outcome>,
  ) {
    const { world } = this;
    this.project.write({
      [`clusters/${STACK}.yaml`]: { ...this.file, backend: this.remote?.backend },
    });
    const before = world.valuables();
    const result = await run();
    world.settle?.();
    const { code, struck, output } = result;
    const reason = code ? errorsIn(output).slice(0, 300) : '';
    this.tally('moves', move);
    this.log.push(`${move}${struck ? ` at ${struck}` : ''}: exit ${code ?? 'none'} ${reason}`);
    const after = new Set(world.valuables());
    this.check(
      'with protection on nothing of value is lost',
      before.filter((valuable) => !after.has(valuable)),
    );
    return result;
  }

  private check(rule: string, violations: string[]) {
    this.tally('rule checks', rule);
    if (violations.length > 0) throw new Error(`Broken rule: ${rule}\n${violations.join('\n')}`);
  }
}

/** The output from its first error on, without the lines of JSON that Terraform quotes. */
const errorsIn = (output: string) =>
  output.slice(Math.max(0, output.indexOf('Error: '))).replace(/ \d+: \{"\/\/".*?"\}\} /g, ' ');

const failureOf = ({ code, output }: Result) =>
  code === 0 ? [] : [`Exit ${code}: ${errorsIn(output).slice(0, 2000)}`];
