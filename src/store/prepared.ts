import type { Compilable, CompiledQuery, DialectAdapter, QueryResult } from 'kysely';
import type { Store } from './store.js';

class Placeholder {
  constructor(readonly name: string) {}
}

/**
 * A query that is built once for each database, for paths where building would cost as much as running. `build` gets
 * placeholders, so it may only pass its values on to the query, and every call must give the same fields.
 */
export function prepared<Values extends object, Row>(build: (store: Store, values: Values) => Compilable<Row>) {
  const queries = new WeakMap<DialectAdapter, CompiledQuery<Row>>();
  return (store: Store, values: Values): Promise<QueryResult<Row>> => {
    const { adapter } = store.getExecutor();
    let query = queries.get(adapter);
    if (!query) {
      const placeholders = Object.fromEntries(Object.keys(values).map((name) => [name, new Placeholder(name)]));
      query = build(store, placeholders as Values).compile();
      queries.set(adapter, query);
    }
    const parameters = query.parameters.map((given) =>
      given instanceof Placeholder ? values[given.name as keyof Values] : given,
    );
    return store.executeQuery<Row>({ ...query, parameters });
  };
}
