/** Over the length of `a`. */
export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

/** Adds `scale` times the values to `sum`, in place. */
export function addTo(sum: Float32Array, values: Float32Array, scale = 1): Float32Array {
  for (let index = 0; index < values.length; index++) sum[index] = (sum[index] ?? 0) + scale * (values[index] ?? 0);
  return sum;
}

/** Zeros stay zeros. */
export function toUnitLength(vector: Float32Array): Float32Array {
  return addTo(new Float32Array(vector.length), vector, 1 / (Math.sqrt(dot(vector, vector)) || 1));
}
