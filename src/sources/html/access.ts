import { unavailable } from '../reading.js';
import type { Thing } from './metadata.js';
import type { Page } from './parse.js';

const SCRIPT_NOTICE =
  /(?:enable|turn on|requires?|activate|aktivier\w+|activer|habilit\w+|activa\w*).{0,30}javascript|javascript.{0,40}(?:required|disabled|enabled|aktivier|désactivé|not available)/i;
const BOT_CHECK =
  /just a moment|checking your browser|verify(?:ing)? (?:that )?you are (?:a )?human|are you a robot|not a robot|unusual traffic|access denied|attention required|complete the captcha/i;
const LOGIN =
  /(?:sign|log) ?in (?:to (?:continue|view|see|read|access|your)|required)|(?:must|need to|please) (?:be )?(?:sign|log)(?:ged|ed)? ?in|bitte melden sie sich an|anmeldung erforderlich|veuillez vous connecter|inicia sesión para/i;
const CONSENT =
  /before you continue|we (?:use cookies|value your privacy)|(?:site|website) uses cookies|accept (?:all|cookies)|cookie (?:consent|settings|preferences)|alle akzeptieren|(?:verwenden|nutzen) cookies|bevor sie|tout accepter|utilisons des cookies|aceptar tod|accetta tutt|alles accepteren/i;
const ABOUT_CONSENT = /cookie|consent|privacy|personali[sz]|partner|datenschutz|einwillig|données|datos/i;
const TEASER =
  /(?:subscribe|sign in|log in|register|sign up|become a (?:member|subscriber))[^.\n]{0,40} to (?:continue|keep|read|unlock)|to (?:continue|keep) reading[^.\n]{0,50}(?:subscri|sign|log|regist)|(?:for|to) (?:paid |paying )?(?:subscribers|members) only|is (?:only )?(?:for|available to) (?:paid |paying )?subscribers|subscribers? only|already a subscriber|free articles? (?:left|remaining)|reached your .{0,20}limit|weiterlesen mit|nur für abonnenten|réservée? aux abonnés|exclusivo para (?:suscriptores|assinantes)|suscríbete para|riservato agli abbonati|有料会員|会員限定/i;

/** A wall speaks to the reader, or of the site itself. */
const ADDRESSES_READER =
  /\b(?:you|your|we|our|please|sie|wir|vous|nous|this (?:site|page|app|process|may))\b|©|copyright|rights reserved/i;

const FIGURE = /\d ?%|\d[.,]\d/;

/** A wall says its piece in less than this. */
const LONGEST_WALL = 1500;
/** With more main text than this, a locked article came whole, and its lock is only drawn over it. */
const LONGEST_TEASER = 6000;

function mainText({ text, regions }: Page, most: number): string {
  let main = '';
  let from = 0;
  for (const region of regions) {
    if (region.kind !== 'outside_main' || region.end <= from) continue;
    if (region.start > from) main += text.slice(from, region.start);
    from = region.end;
    if (main.length > most) break;
  }
  return (main + text.slice(from, from + most + 1)).slice(0, most + 1).trim();
}

/**
 * Tells whether a page holds its whole content, and throws if it is only something that stands in front of it. A
 * page with a notice and some text of its own is kept, as a part.
 */
export function isWhole(page: Page, things: Thing[]): boolean {
  const { signals } = page;
  const main = mainText(page, LONGEST_TEASER);
  if (main.length < LONGEST_WALL) {
    const lines = main.split(/\n+/);
    const hasProse = (notice: RegExp) =>
      lines.some(
        (line) =>
          !notice.test(line) &&
          (line.length > 120 ||
            (line.length > 12 && /[.。]$/.test(line) && (FIGURE.test(line) || !ADDRESSES_READER.test(line)))),
      );
    const says = (notice: RegExp) => notice.test(`${signals.title}\n${main || page.text.slice(0, LONGEST_WALL)}`);
    const walls: [boolean, RegExp, string][] = [
      [says(BOT_CHECK), /human|robot|security|browser|traffic|permission/i, 'a check for robots'],
      [signals.hasPassword || says(LOGIN), /password|account|(?:sign|log) ?in|terms/i, 'a login wall'],
      [says(CONSENT), ABOUT_CONSENT, 'a consent wall'],
      [
        says(SCRIPT_NOTICE) || (signals.hasScript && /^(?:.{0,30}(?:…|\.\.\.)|loading\W*|)$/i.test(main)),
        /javascript/i,
        'a shell that scripts fill in',
      ],
    ];
    for (const [seen, notice, what] of walls) {
      if (seen && !hasProse(notice) && !TEASER.test(main)) throw unavailable(`The page is only ${what}.`);
    }
    if (says(LOGIN) || says(BOT_CHECK) || says(SCRIPT_NOTICE)) return false;
  }
  const isLocked = (thing: Thing) => /^false$/i.test(String(thing.isAccessibleForFree));
  if (things.some(isLocked) || signals.meta.get('article:content_tier') === 'locked') return false;
  return main.length > LONGEST_TEASER || !(signals.hasPaywall || TEASER.test(main));
}
