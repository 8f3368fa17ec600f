import { Text } from '@mantine/core';
import { fieldsOf, objectIn, type Schema, typeOf, variantsOf } from './openapi.js';
import classes from './reference.module.css';

interface Props {
  fields: { name: string; schema: Schema; required: boolean }[];
  /** A reply's fields are not the caller's to give, so none is marked as required. */
  isReply?: boolean;
}

export function Fields({ fields, isReply }: Props) {
  return (
    <ul className={classes.fields}>
      {fields.map(({ name, schema, required }) => {
        const inner = objectIn(schema);
        const description = [schema, ...variantsOf(schema)].find((each) => each.description)?.description;
        const notes = [
          typeOf(schema),
          required && !isReply && 'required',
          schema.default !== undefined && `default ${JSON.stringify(schema.default)}`,
        ];
        return (
          <li key={name}>
            <code>{name}</code>{' '}
            <Text span size="xs" c="dimmed">
              {notes.filter(Boolean).join(' · ')}
            </Text>
            {description && <Text size="sm">{description}</Text>}
            {inner && (
              <details>
                <summary>Its fields</summary>
                <Fields fields={fieldsOf(inner)} isReply={isReply} />
              </details>
            )}
          </li>
        );
      })}
    </ul>
  );
}
