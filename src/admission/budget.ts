import { Floods } from './floods.js';

export interface Usage {
  requests: number;
  held: number;
  limit: number;
}

interface Terms {
  /** Below 1, the holder must leave the rest of each bound to others. */
  fill?: number;
  /** The part of this other budget that is in use is taken off each bound. */
  rival?: Budget;
  /** The most that the organisation may hold, if that is less than its share. */
  ration?: number;
}

/** A bounded amount of something, such as seconds of work, of which no organisation may hold more than its share. */
export class Budget {
  readonly floods = new Floods();
  private readonly holdings = new Map<object, { organisationId: string; amount: number }>();

  constructor(
    private readonly limit: number,
    private readonly organisationShare: number,
  ) {}

  /**
   * Adds to what `holder` has and returns 0, or refuses and returns by how much a bound would be passed. A bound that
   * nobody else draws on is waived, so that no valid request is too large for an idle service.
   */
  take(holder: object, organisationId: string, amount: number, terms?: Terms): number {
    const excess = this.excess(holder, organisationId, amount, terms);
    if (excess === 0) this.holdings.set(holder, { organisationId, amount: this.heldBy(holder) + amount });
    return excess;
  }

  /** What `take` would return. */
  excess(holder: object, organisationId: string, amount: number, terms: Terms = {}): number {
    const { fill = 1, rival, ration = Infinity } = terms;
    const wanted = this.heldBy(holder) + amount;
    const excessOver = (share: number, organisation?: string) => {
      const held = this.heldByOthers(holder, organisation);
      const ceded = rival ? rival.heldByOthers(holder, organisation) / rival.limit : 0;
      return Math.min(held, held + wanted - this.limit * (share * fill - ceded));
    };
    const ownShare = Math.min(this.organisationShare, ration / this.limit);
    return Math.max(0, excessOver(1), excessOver(ownShare, organisationId));
  }

  get usage(): Usage {
    const held = [...this.holdings.values()].reduce((sum, { amount }) => sum + amount, 0);
    return { requests: this.holdings.size, held, limit: this.limit };
  }

  release(holder: object): void {
    this.holdings.delete(holder);
  }

  /** In one organisation, or in all. */
  private heldByOthers(holder: object, organisationId?: string): number {
    let held = 0;
    for (const [other, holding] of this.holdings) {
      if (other !== holder && (organisationId ?? holding.organisationId) === holding.organisationId)
        held += holding.amount;
    }
    return held;
  }

  private heldBy(holder: object): number {
    return this.holdings.get(holder)?.amount ?? 0;
  }
}
