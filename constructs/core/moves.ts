import { TerraformElement } from 'cdktf';
import type { Construct } from 'constructs';

export interface Move {
  readonly from: string;
  readonly to: string;
}

class Moves extends TerraformElement {
  constructor(
    scope: Construct,
    private readonly moves: readonly Move[],
  ) {
    super(scope, `moves_${scope.node.children.length}`);
  }

  override toTerraform(): object {
    return { moved: this.moves };
  }
}

/** Adds `moved` blocks. cdktf's own way of doing so runs the Terraform binary during synth. */
export function addMoves(scope: Construct, moves: readonly Move[]): void {
  if (moves.length > 0) new Moves(scope, moves);
}
