// Texts that no rule, threshold or other scenario was made with.

const SENTENCES = {
  en: [
    'The ferry to the islands now leaves from the northern pier.',
    'Bring a warm coat, because the upper deck gets windy after sunset.',
    'Who left the greenhouse unlocked?',
    'Our bakery has been grinding its own rye since the mill across the river shut down.',
    'A plumber will call between breakfast and lunch, and someone over eighteen must be at home.',
    'I tried restarting the router twice, but the printer upstairs still refuses to join the network.',
    'Volunteers counted more swallows this spring than in any year since the survey began.',
    'Fold the egg whites in gently, then bake until the top springs back.',
    'The orchestra rehearses in a converted grain store, where every cough echoes for ages.',
    'If the seal on the jar is broken, return it to the shop and we will replace it free of charge.',
  ],
  markdown: [
    '**Total:** $1,284.50 for 3 nights, due Mar. 14.\n',
    '- Check-in is 3–9 PM at 48 W. Elm St.\n',
    '- Parking costs ~$12/day; see [the map](https://example.org/map).\n',
    '\n## Your flight\n\nUA 2317 leaves at 7:05 a.m., and bags may weigh 23 kg.\n',
  ],
  es: [
    'El ferri a las islas sale ahora del muelle norte.',
    'Lleva un abrigo, porque en cubierta hace viento al anochecer.',
    'Un fontanero pasará por la mañana y tiene que haber alguien en casa.',
    'Los voluntarios contaron más golondrinas esta primavera que nunca.',
  ],
  ja: [
    '島へ行く船は、北の桟橋から出ることになりました。',
    '日が沈むと風が強くなるので、上着を持って行ってください。',
    '午前中に修理の人が来るので、誰か家にいる必要があります。',
    'この春は、例年より多くのツバメが見られました。',
  ],
  zh: [
    '去岛上的渡船现在从北码头出发。',
    '太阳下山以后甲板上风很大，请带一件外套。',
    '修理工上午会来，家里必须有人。',
    '志愿者今年春天看到的燕子比往年都多。',
  ],
};

/** So that about as much is said in each kind of text. */
const SPEECH_PER_CHARACTER = { markdown: 1.6, ja: 2.5, zh: 3.5 };

/** From the sentence at `first`, enough whole sentences to last as long as this many characters of English. */
export function sentencesOf(kind, characters, first = 0) {
  const all = SENTENCES[kind];
  const chosen = [];
  while (chosen.join(' ').length * (SPEECH_PER_CHARACTER[kind] ?? 1) < characters) {
    chosen.push(all[(first + chosen.length) % all.length]);
  }
  return chosen;
}
