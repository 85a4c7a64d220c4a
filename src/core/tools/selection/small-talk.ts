// "Yes", "ok" and "sure" are missing on purpose: alone, they answer "shall I go ahead?" and need the tools.
const PLEASANTRIES = `hi+|hello+|hey+|hiya|heya|howdy|yo|greetings|good (?:morning|afternoon|evening|night|day)|morning
|how are you(?: doing)?|how's it going|what's up|nice to meet you|(?:hi|hello) again|thanks?|thank you|thx|ty|cheers|much appreciated
|bye|goodbye|see you|hola|buenos dias|buenas(?: tardes| noches)?|que tal|como estas|gracias|adios|bonjour|bonsoir|salut
|coucou|ca va|merci|au revoir|hallo|guten (?:morgen|tag|abend)|moin|servus|wie geht's|wie geht es dir|danke|dankeschon
|vielen dank|tschuss|ciao|buongiorno|buonasera|salve|grazie|ola|oi|bom dia|boa (?:tarde|noite)|tudo bem|obrigad[oa]|hoi
|bedankt|dank je|hej|tack|takk|czesc|dzien dobry|dziekuje|dzieki|merhaba|selam|tesekkurler|xin chao|cam on|halo
|terima kasih|namaste|привет|здравствуите|добрыи (?:день|вечер)|доброе утро|как дела|спасибо|пока|привіт|дякую|你好|您好|嗨
|早上好|晚上好|谢谢|謝謝|多谢|再见|こんにちは|こんばんは|おはよう|ありがとう|안녕하세요|안녕|감사합니다|고마워요?|مرحبا|السلام عليكم|شكرا|שלום|תודה|नमस्ते
|धन्यवाद`;
const PADDING = `there|all|everyone|pannier|friend|today|so much|very much|a lot|many|and|oh|ok|okay|great|cool
|perfect|nice|awesome|that's all|that helps|for (?:the|your) help|muchas|beaucoup|schon|mille|muito|большое|你|啊|吗
|ございます|ございました`;

const MAX_LENGTH = 80;

/** Without accents, spaces, punctuation and emoji, which people leave out or add as they like. */
function bare(text: string): string {
  return text.normalize('NFKD').replace(/[\p{M}\s']/gu, '');
}

const pleasantry = bare(PLEASANTRIES);
const padding = bare(PADDING);
const SMALL_TALK = new RegExp(`^(?:${padding})*(?:${pleasantry})(?:${pleasantry}|${padding})*$`, 'u');

/** A greeting or thanks, and nothing else. */
export function isSmallTalk(text: string): boolean {
  return text.length <= MAX_LENGTH && SMALL_TALK.test(bare(text.toLowerCase()).replace(/[^\p{L}\p{N}]/gu, ''));
}
