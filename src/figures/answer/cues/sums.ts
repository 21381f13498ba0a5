import { anyOf, lines } from '../../text/words.js';

export const TOTAL = anyOf(
  lines`
    total\w*|in all(?! \w)|altogether|combined|together|all told|sum|between them
    |across (?:all|both|every|the|our|#+)|\w+-wide|companywide|cumulative\w*|(?:our|the) entire
    |(?:whole|entire|full)[ -](?:period|week|month|quarter|year)|(?:over|for) all|annual
    |worldwide|globally|nationwide|as a whole|in aggregate|collectively|jointly
    |(?:adds?|added) up`,
  '총|합[계산쳐치하]|전체|전부|모두|통틀어|도합|누적',
);
/**
 * "Overall" asks for a total in a table of named rows, but only opens a sentence about a series.
 */
export const OVERALL = anyOf('overall');
export const AVERAGE = anyOf(
  lines`
    (?<!(?:rolling|moving) )(?:averag\w+|avg|mean)
    |(?<=# (?:\w+ )?)(?:a|per) (?:day|week|month|quarter)(?! ago| earlier| before| later)`,
  '평균',
);
export const MEDIAN = anyOf('median', '중앙값|중간값');
export const SHARE = anyOf(
  lines`
    share|account\w* for|ma[dk](?:es?|ing) up|represent\w*|of (?:the |all )?(?:total|all)
    |contribut\w+`,
  '비중|차지|점유|전체의',
);
export const RATIO = anyOf(
  lines`
    per|each|rate|ratio|margin|averag\w+|avg|aov
    |of (?:its|their|the)? ?(?:target|goal|budget|plan|quota)`,
  '당|[율률]|평균|객단가',
);
export const REMAINDER = anyOf(
  lines`
    profit|margin|net|remain\w+|left|surplus|deficit|shortfall|leaving|idle|free|available|spare
    |un(?!it|ch)\w+ed|unspent|vacant|needed|to go`,
  '이익|남[은았]|잔[여액]|여유|빈 |미[수완처납]|순',
);
export const OTHERS = anyOf('others?|rest|remaining|excluding|without', '나머지|제외|외');
export const ALL = anyOf('all|across|there', '모두|총');
export const THAN = anyOf('than|target|average', '보다|대비');
export const GAP = anyOf(
  'gap|lead\\w*|ahead|behind|trail\\w*|between|spread|separat\\w+|apart|differen\\w+',
  '차이|격차|앞|뒤',
);
export const RANGE = anyOf('rang\\w+|var(?:y|ie[sd]|ying)|between|fluctuat\\w+', '사이|범위');
export const LOSS = anyOf(
  'los[st]\\w*|deficit|negative|minus|below zero',
  '손실|적자|마이너스|영하',
);
