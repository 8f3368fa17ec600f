const GREETINGS: Record<string, string> = {
  de: 'Guten Tag! So klingt meine Stimme.',
  en: 'Hello! This is how my voice sounds.',
  es: '¡Hola! Así suena mi voz.',
  fr: 'Bonjour ! Voici le son de ma voix.',
  hi: 'नमस्ते! मेरी आवाज़ ऐसी सुनाई देती है।',
  it: 'Ciao! Questo è il suono della mia voce.',
  ja: 'こんにちは。これが私の声です。',
  nl: 'Hallo! Zo klinkt mijn stem.',
  pl: 'Dzień dobry! Tak brzmi mój głos.',
  pt: 'Olá! É assim que a minha voz soa.',
  ru: 'Здравствуйте! Так звучит мой голос.',
  zh: '你好！这就是我的声音。',
};

/** A line for a voice's preview. Any voice can count in its own language. */
export const greetingIn = (tag: string) => GREETINGS[tag.split('-')[0] ?? ''] ?? '1, 2, 3, 4, 5.';
