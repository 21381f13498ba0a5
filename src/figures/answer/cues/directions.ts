import { anyOf, lines } from '../../text/words.js';

/** "Up" as a direction, which excludes "made up 40%" and "racked up 27". */
const UP = lines`
  (?<!(?:ma[dk]es?|making|add(?:s|ing)?|signs?|follow|set|back|took|rang|ate|(?<!edg|inch|tick
  |mov|nudg|push|bump|jump|head|pick)ed)[ -])up(?! to\b|-)
  |(?<=(?:is|was|are|were|went|now|ed|crept|shot) )up(?= to\b)`;
export const RISE = lines`
  ris(?:e[ns]?|ing)|rose|rais\w+|gr(?:ew|ow(?:s|n|ing|th)?)|increas\w+|climb\w*|jump\w*|leap\w*
  |surg\w+|soar\w*|spik\w+|gain\w*|rebound\w*|rall(?:y|ied)|bounced back|uptick|upward|expand\w*
  |swell\w*|balloon\w*|boost\w*|lift\w*|widen\w*|lengthen\w*|advanc(?:ed|ing)|skyrocket\w*|${UP}`;
export const FALL = lines`
  fell(?! #* ?(?:\w+ )?short)|fall(?:s|en|ing)?|drop\w*|declin\w+|decreas\w+|dip(?:s|ped|ping)?
  |sli(?:d|de[sd]?|ding|p|ps|pped|pping)|slump\w*|shr[aiu]nk\w*|plung\w+|plummet\w*|s[au]nk
  |tumbl\w+|eas(?:ed|ing)|reduc\w+|cut(?:s|ting)?|trimm?\w*|shav\w+|slash\w*|lowered
  |contract(?:ed|ion)|narrow(?:ed|ing)|shorten\w*|soften\w*|cool(?:ed|ing)|retreat\w*|dwindl\w+
  |erod\w+|collaps\w+|downward|(?<=est )loss|(?<!(?:break|breaks|broke|broken|shut) )down`;
export const MORE = lines`
  more|higher|greater|larger|bigger|longer|heavier|pricier|above|ahead
  |over(?= (?:the |its )?(?:[§@]|target|budget|plan|goal|quota))|overs(?:hot|pent)|exceed\w*
  |beat\w*|out(?:sold|performed|paced|spent|earned|number\w*)|overt[oa]\w+|surpass\w*
  |(?:leads?|led|leading)(?= (?:§|by #))`;
export const LESS = lines`
  fewer|less|lower|smaller|shorter|lighter|cheaper|below|behind
  |under(?= (?:the |its )?(?:[§@]|target|budget|plan|goal|quota))|unders(?:hot|pent)|short|shy
  |trail\w*|lag\w*|miss(?:ed|es|ing)`;
export const BETTER = 'better|stronger|faster|quicker';
export const WORSE = 'worse|weaker|slower';
export const FLAT = lines`
  unchanged
  |(?:held|holds?|holding|remain\w*|stay\w*|is|was|are|were) (?:\w+ly )?(?:flat|steady|stable|level|the same)`;
const BECAME = '[졌지져진]';
export const KO_RISE = lines`
  증가|상승|늘[었어고며리렸]|올[라랐]|오[른르]|성장|급증|급등|폭증|반등|확대|인상|치솟|불어
  |뛰[었어]|(?:많아|높아|길어|커)${BECAME}`;
export const KO_FALL = lines`
  감소|하락|줄[었어고며였이]|내[려렸린]|떨어|급감|급락|축소|절감|단축|인하|빠졌
  |(?:낮아|적어|짧아|작아)${BECAME}`;
export const KO_MOST = '(?:가장|제일|번째로) ';
export const KO_MORE = lines`
  (?<!${KO_MOST})(?:많|높|크[다고며]|큽|컸|비[싸쌉쌌]|깁니|길[었고다])|앞[서섰선]|상회|웃[돌도]
  |초과|(?<=# )더(?= (?!적|낮|작|짧|줄|감소|하락|떨어))`;
export const KO_LESS = lines`
  (?<!${KO_MOST}|[가-힣])(?:적[다고었습은으어게]|낮|작[다고았습은]|짧|저렴)|뒤[처졌]|하회
  |밑[돌도]|미달|못 미|부족|덜 `;
export const CHANGE_NOUN = lines`
  (?:(?<=est )loss|saving|variance|increase|rise|gain|jump|growth|uptick|decrease|drop|fall
  |decline|dip|reduction|change|difference|diff|delta|gap|swing|improvement|margin of|lead|spread
  |wow|mom|yoy)s?`;
export const KO_CHANGE_NOUN =
  '(?:증가|감소|상승|하락|성장|변화|변동|증감)(?:폭|[율률]|량|액|분)|증감|변화|차이|격차';

export const DIRECTIONS = [
  { pattern: anyOf(FLAT, '유지|보합|(?:변동|변화)[이가]? ?없', 'g'), sign: 0, isComparison: false },
  { pattern: anyOf(RISE, KO_RISE, 'g'), sign: 1, isComparison: false },
  { pattern: anyOf(FALL, KO_FALL, 'g'), sign: -1, isComparison: false },
  {
    pattern: anyOf('improv\\w+|recover(?:ed|ing)|strengthen\\w*', '개선|호전|회복|좋아|빨라', 'g'),
    sign: 1,
    isComparison: false,
    isJudgement: true,
  },
  {
    pattern: anyOf('worsen\\w+|deteriorat\\w+|weaken\\w*|degrad\\w+', '악화|나빠|느려', 'g'),
    sign: -1,
    isComparison: false,
    isJudgement: true,
  },
  {
    pattern: anyOf('add(?:s|ed|ing)(?! up)', undefined, 'g'),
    sign: 1,
    isComparison: false,
    isOfChange: true,
  },
  {
    pattern: anyOf('los(?:t|es|ing)|shed(?:s|ding)?', undefined, 'g'),
    sign: -1,
    isComparison: false,
    isOfChange: true,
  },
  { pattern: anyOf(BETTER, undefined, 'g'), sign: 1, isComparison: true, isJudgement: true },
  { pattern: anyOf(WORSE, undefined, 'g'), sign: -1, isComparison: true, isJudgement: true },
  { pattern: anyOf(MORE, KO_MORE, 'g'), sign: 1, isComparison: true },
  { pattern: anyOf(LESS, KO_LESS, 'g'), sign: -1, isComparison: true },
] as const;
