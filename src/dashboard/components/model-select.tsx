import { Select } from '@mantine/core';
import { useAccount } from '../api/queries.js';
import type { Model } from '../api/types.js';
import { formatMoney } from '../format.js';

export const formatPrice = (price: Model['price'], currency: string) =>
  typeof price === 'number' ? `${formatMoney(price, currency)} a minute` : price;

/** The model with this id, or else the service's default. */
export const chooseModel = (models: Model[], id?: string) =>
  models.find((model) => model.id === id) ?? models.find((model) => model.default) ?? models[0];

interface Props {
  models: Model[];
  value: Model | undefined;
  onChange: (id: string) => void;
}

export function ModelSelect({ models, value, onChange }: Props) {
  const currency = useAccount().data?.currency ?? '';
  return (
    <Select
      label="Model"
      description={value && formatPrice(value.price, currency)}
      inputWrapperOrder={['label', 'input', 'description']}
      data={models.map(({ id, name }) => ({ value: id, label: name }))}
      value={value?.id ?? null}
      onChange={(id) => {
        if (id) onChange(id);
      }}
    />
  );
}
