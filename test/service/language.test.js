import test from 'ava';
import { Catalogue } from '../../dist/models/catalogue.js';
import { languageDetectorFor } from '../../dist/transcription/language-detector.js';

const model = new Catalogue().choose('stt');
const { languages } = model;
const { detect, fits } = await languageDetectorFor(model);

const SENTENCES = {
  bg: 'Утре сутринта ще отидем на пазар с децата.',
  cs: 'Zítra ráno půjdeme s dětmi na trh.',
  da: 'I morgen tidlig tager vi børnene med på markedet.',
  de: 'Morgen früh gehen wir mit den Kindern auf den Markt.',
  el: 'Αύριο το πρωί θα πάμε στην αγορά με τα παιδιά.',
  en: 'Tomorrow morning we will take the children to the market.',
  es: 'Mañana por la mañana iremos al mercado con los niños.',
  et: 'Homme hommikul läheme lastega turule.',
  fi: 'Huomenna aamulla menemme lasten kanssa torille.',
  fr: 'Demain matin, nous irons au marché avec les enfants.',
  hr: 'Sutra ujutro idemo s djecom na tržnicu.',
  hu: 'Holnap reggel a gyerekekkel piacra megyünk.',
  it: 'Domani mattina andremo al mercato con i bambini.',
  lt: 'Rytoj ryte su vaikais eisime į turgų.',
  lv: 'Rīt no rīta mēs ar bērniem iesim uz tirgu.',
  mt: 'Għada filgħodu se mmorru s-suq mat-tfal.',
  nl: 'Morgenochtend gaan we met de kinderen naar de markt.',
  pl: 'Jutro rano pójdziemy z dziećmi na targ.',
  pt: 'Amanhã de manhã vamos ao mercado com as crianças.',
  ro: 'Mâine dimineață mergem la piață cu copiii.',
  ru: 'Завтра утром мы пойдём с детьми на рынок.',
  sk: 'Zajtra ráno pôjdeme s deťmi na trh.',
  sl: 'Jutri zjutraj bomo šli z otroki na tržnico.',
  sv: 'I morgon bitti går vi till torget med barnen.',
  uk: 'Завтра вранці ми підемо з дітьми на ринок.',
};

test('each language of the model is told from one sentence', (t) => {
  t.deepEqual(
    languages.map((language) => detect(SENTENCES[language])),
    languages,
  );
});

test('a lone ambiguous word is English, and no letters is undetermined', (t) => {
  t.deepEqual(['No.', 'Okay.', 'Hello.', '', '42.'].map(detect), ['en', 'en', 'en', undefined, undefined]);
});

test('English wins a near tie, and a repeated word counts once', (t) => {
  t.deepEqual(['Set a timer.', 'Hello, hello, hello.', 'Ciao a tutti.'].map(detect), ['en', 'en', 'it']);
});

test('a long transcript goes by the whole, not its opening', (t) => {
  t.is(detect(`${SENTENCES.en} `.repeat(30) + `${SENTENCES.de} `.repeat(301)), 'de');
});

test('names fit English, and the words of another language do not', (t) => {
  t.true(fits('Anders Holm, Stockholm', 'en'));
  for (const text of ['Sieben zwei neun', 'cual sí', 'Да']) t.false(fits(text, 'en'), text);
});
