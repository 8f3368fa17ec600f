export interface Usage {
  requests: number;
  held: number;
  limit: number;
}

/** A bounded amount of something, such as seconds of work, of which no organisation may hold more than its share. */
export class Budget {
  private readonly holdings = new Map<object, { organisationId: string; amount: number }>();

  constructor(
    private readonly limit: number,
    private readonly organisationShare: number,
  ) {}

  /**
   * Adds to what `holder` has and returns 0, or refuses and returns by how much a bound would be passed. A bound that
   * nobody else draws on is waived, so that no valid request is too large for an idle service. With a `fill`
   * below 1, the holder must leave the rest of each bound to others.
   */
  take(holder: object, organisationId: string, amount: number, fill = 1): number {
    const excess = this.excess(holder, organisationId, amount, fill);
    if (excess === 0) this.holdings.set(holder, { organisationId, amount: this.heldBy(holder) + amount });
    return excess;
  }

  /** What `take` would return. */
  excess(holder: object, organisationId: string, amount: number, fill = 1): number {
    let byOthers = 0;
    let byColleagues = 0;
    for (const [other, holding] of this.holdings) {
      if (other === holder) continue;
      byOthers += holding.amount;
      if (holding.organisationId === organisationId) byColleagues += holding.amount;
    }
    const wanted = this.heldBy(holder) + amount;
    const excessOver = (limit: number, held: number) => Math.min(held, held + wanted - limit * fill);
    return Math.max(0, excessOver(this.limit, byOthers), excessOver(this.limit * this.organisationShare, byColleagues));
  }

  get usage(): Usage {
    const held = [...this.holdings.values()].reduce((sum, { amount }) => sum + amount, 0);
    return { requests: this.holdings.size, held, limit: this.limit };
  }

  release(holder: object): void {
    this.holdings.delete(holder);
  }

  private heldBy(holder: object): number {
    return this.holdings.get(holder)?.amount ?? 0;
  }
}
