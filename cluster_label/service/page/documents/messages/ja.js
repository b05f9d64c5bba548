import { number, percent } from "../../common/numbers.js";

export default {
  searchDocuments: "文書を検索",
  searchPlaceholder: "キーワードを入力",
  welcome: "検索結果を話題ごとに見渡せます",
  welcomeAdvice:
    "上の欄にキーワードを入力してください。結果はラベル付きのファセットに分かれ、そのまま絞り込めます。",
  tryThese: "例：",
  syntax: [
    ["京都 寺", "両方の語を含む"],
    ['"世界遺産の登録"', "語句をそのまま含む"],
    ["ウイルス -感染", "語を含まない"],
  ],
  noMatches: "一致する文書がありません",
  noMatchesAdvice: "キーワードを減らすか、より一般的な言葉や別の表記をお試しください。",
  searchEverything: "絞り込みを解除",
  noTextFields: "このインデックスには検索できるテキストがありません",
  titleField: "タイトルの項目",
  bodyField: "本文の項目",
  method: "手法",
  methods: { default: "標準", paper: "論文の手法" },
  hitsToGroup: "分類対象",
  topHits: (count) => `上位${number(count)}件`,
  summary: (total, hits, facets) =>
    `${number(total)}件${total > hits ? `のうち上位${number(hits)}件` : ""}` +
    (facets ? `を${facets}個のファセットに分類` : "を表示"),
  breadcrumbs: "絞り込みの履歴",
  allDocuments: "すべての文書",
  facets: "ファセット",
  treemap: "ファセットのツリーマップ",
  hits: "検索結果",
  allHits: "すべて",
  hitCount: (count) => `${number(count)}件`,
  facetWithCount: (label, count) => `${label}、${number(count)}件`,
  moreFacets: (count) => `残り${count}個を表示`,
  fewerFacets: "表示を減らす",
  ungrouped: "その他",
  ungroupedMeans: "どのファセットにも入らなかった文書です。",
  allMatches: (total) => `該当する全${number(total)}件`,
  showRatios: "一致率を表示",
  concordance: "一致率",
  concordanceMeans: (ratio, total) =>
    `キーワードとこのラベルでAND検索すると、このファセットの${percent(ratio)}、インデックス全体では${number(total)}件が見つかります。`,
  runnersUp: "次点",
  fullText: "全文を表示",
  lessText: "折りたたむ",
};
