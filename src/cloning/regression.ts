import { addTo, dot } from '../speakers/vectors.js';

const SWEEPS = 30;

/** The weights that bring the columns' sum nearest to `target`, with `ridge` times their squares added to the error. */
export function regress(columns: Float32Array[], target: Float32Array, ridge: number): number[] {
  const residual = target.slice();
  const terms = columns.map((column) => ({ column, norm: dot(column, column), weight: 0 }));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const term of terms) {
      const change = (dot(term.column, residual) - ridge * term.weight) / (term.norm + ridge);
      term.weight += change;
      addTo(residual, term.column, -change);
    }
  }
  return terms.map(({ weight }) => weight);
}
