interface Edited<Values> {
  values: Values;
  isDirty: (field: string) => boolean;
}

/** The fields that the user has changed. Sending the rest could need rights that they lack, or undo another's change. */
export const changesOf = <Values extends object>(form: Edited<Values>) =>
  Object.fromEntries(Object.entries(form.values).filter(([field]) => form.isDirty(field))) as Partial<Values>;
