// A call to the service as code that can be pasted and run. What the user typed is quoted for each language.

type Fields = Record<string, unknown>;

export interface Call {
  method: string;
  path: string;
  json?: Fields;
  /** With the name of the file to upload. */
  form?: { file: string; fields: Record<string, string> };
  /** Where the reply is saved. Without it, the reply is printed. */
  output?: string;
}

type Writer = (call: Call, origin: string) => string;

const quote = (value: unknown) => JSON.stringify(value);
const lines = (parts: (string | false | undefined)[], separator = '\n') =>
  parts.filter((part) => typeof part === 'string').join(separator);
const indented = (fields: Fields) => JSON.stringify(fields, null, 2).replaceAll('\n', '\n  ');

const forShell = (text: string) => `'${text.replaceAll("'", `'"'"'`)}'`;

const curl: Writer = ({ method, path, json, form, output }, origin) =>
  lines(
    [
      `curl --fail-with-body ${method === 'GET' || (method === 'POST' && (json ?? form)) ? '' : `-X ${method} `}${forShell(origin + path)}`,
      '-H "Authorization: Bearer $SYRINX_API_KEY"',
      json && "-H 'Content-Type: application/json'",
      json && `-d ${forShell(indented(json))}`,
      form && `-F ${forShell(`file=@"${form.file.replace(/["\\]/g, '\\$&')}"`)}`,
      ...Object.entries(form?.fields ?? {}).map(([name, value]) => `--form-string ${forShell(`${name}=${value}`)}`),
      output && `-o ${output}`,
    ],
    ' \\\n  ',
  );

const forPython = (value: unknown) => (typeof value === 'boolean' ? (value ? 'True' : 'False') : quote(value));

const dictionary = (fields: Fields) =>
  lines([
    '{',
    ...Object.entries(fields).map(([name, value]) => `        ${quote(name)}: ${forPython(value)},`),
    '    }',
  ]);

const python: Writer = ({ method, path, json, form, output }, origin) =>
  lines([
    'import os',
    'import requests',
    '',
    `response = requests.${method.toLowerCase()}(`,
    `    ${quote(origin + path)},`,
    '    headers={"Authorization": "Bearer " + os.environ["SYRINX_API_KEY"]},',
    json && `    json=${dictionary(json)},`,
    form && `    files={"file": open(${quote(form.file)}, "rb")},`,
    form && `    data=${dictionary(form.fields)},`,
    !!output && '    stream=True,',
    ')',
    'response.raise_for_status()',
    output
      ? `with open(${quote(output)}, "wb") as file:\n    file.writelines(response.iter_content(None))`
      : 'print(response.text)',
  ]);

const node: Writer = ({ method, path, json, form, output }, origin) =>
  lines([
    form && 'import { openAsBlob } from "node:fs";\n',
    output && 'import { writeFile } from "node:fs/promises";\n',
    form &&
      lines([
        'const body = new FormData();',
        `body.set("file", await openAsBlob(${quote(form.file)}), ${quote(form.file)});`,
        ...Object.entries(form.fields).map(([name, value]) => `body.set(${quote(name)}, ${quote(value)});`),
        '',
      ]),
    `const response = await fetch(${quote(origin + path)}, {`,
    `  method: "${method}",`,
    '  headers: {',
    '    Authorization: "Bearer " + process.env.SYRINX_API_KEY,',
    json && '    "Content-Type": "application/json",',
    '  },',
    json && `  body: JSON.stringify(${indented(json)}),`,
    form && '  body,',
    '});',
    'if (!response.ok) throw new Error(await response.text());',
    output ? `await writeFile(${quote(output)}, response.body);` : 'console.log(await response.text());',
  ]);

export const SAMPLE_WRITERS = { curl, Python: python, Node: node };
