// Writes the few parts of ONNX that the engine reads. The field numbers are from onnx.proto.
const varint = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))]);
const number = (field, value) => Buffer.from([field << 3, ...varint(value)]);

function message(field, parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([(field << 3) + 2, ...varint(body.length)]), body]);
}

export const graph = (fields) => message(7, fields);

export const initializer = (name, shape, values) =>
  message(5, [
    ...shape.map((length) => number(1, length)),
    number(2, 1),
    message(8, [name]),
    message(9, [values.buffer]),
  ]);

export const node = (type, inputs, { output = '', integers = {} } = {}) =>
  message(1, [
    ...inputs.map((input) => message(1, [input])),
    message(2, [output]),
    message(4, [type]),
    ...Object.entries(integers).map(([name, value]) => message(5, [message(1, [name]), number(8, value)])),
  ]);

/** An ONNX file with more fields in its graph. */
export function extended(bytes, fields) {
  let at = 0;
  const read = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * read());
  for (;;) {
    const [tag, length] = [read(), read()];
    if (tag >> 3 === 7) return graph([bytes.subarray(at, at + length), ...fields]);
    if (tag % 8 === 2) at += length;
  }
}
