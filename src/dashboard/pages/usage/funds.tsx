import { useModels } from '../../api/queries.js';
import type { Balance } from '../../api/types.js';
import { Figure, Figures } from '../../components/facts.js';
import { formatMoney, formatNumber } from '../../format.js';

const BILLING: Record<Balance['billing'], string> = {
  prepaid: 'Prepaid. Your operator tops it up.',
  metered: 'Metered, so it may go below zero',
};

const minutes = (count: number) => `${formatNumber(count)} min`;

export function Funds({
  balance: { balance, currency, billing, allowance_minutes, free_minutes },
}: {
  balance: Balance;
}) {
  const models = useModels().data ?? [];
  return (
    <Figures>
      <Figure label="Balance" value={formatMoney(balance, currency)}>
        {BILLING[billing]}
      </Figure>
      <Figure label="Speech allowance" value={minutes(allowance_minutes.tts)}>
        Used before the balance
      </Figure>
      <Figure label="Transcription allowance" value={minutes(allowance_minutes.stt)}>
        Used before the balance
      </Figure>
      {Object.entries(free_minutes).map(([id, left]) => (
        <Figure key={id} label={models.find((model) => model.id === id)?.name ?? id} value={minutes(left)}>
          Free, left this month
        </Figure>
      ))}
    </Figures>
  );
}
