import { number, wholePercent } from "../../common/numbers.js";

const comparing = (more, lowest) => ({
  lowest,
  above: (share) => `エリア内の${wholePercent(share)}より${more}`,
  onAverage: (share, areas) =>
    `平均すると、${areas.length > 1 ? `各エリア（${areas.join("、")}）` : areas[0]}の` +
    `${wholePercent(share)}より${more}値です。`,
});

export default {
  areaSteps: { from: "よく知っているエリア", to: "これから行くエリア" },
  knownArea: "知っている",
  targetArea: "これから行く",
  commonHere: (list) => `この土地に多い：${list}`,
  presetFields: { budget: "予算", categories: "カテゴリ" },
  tickItems: "好きな例・苦手な例を選ぶ",
  findItems: "例を探す",
  findPlaceholder: "名前、カテゴリ、キーワード",
  itemCount: (count) => `${number(count)}件`,
  moreItems: "さらに表示",
  skipItems: "一覧を飛ばす",
  noItems: "該当するものがありません。別の言葉やエリアをお試しください。",
  sortBy: "並び順",
  orders: { none: "一致する順", desc: (field) => `${field}の大きい順`, asc: (field) => `${field}の小さい順` },
  opinions: { like: "好き", unlike: "苦手" },
  yourExamples: "選んだ例",
  clearExamples: "選択を解除",
  noExamples: "まず好きなものを選んでください",
  noExamplesAdvice: "一覧でハートを押すと、ここにランキングが表示されます。選び直すたびに更新されます。",
  limitsBy: (fields) => `${fields}で絞り込む`,
  limitEnds: { low: (field) => `${field}の下限`, high: (field) => `${field}の上限` },
  limitHints: { low: "下限", high: "上限" },
  anyValue: "指定なし",
  between: (low, high) => (low && high ? `${low}〜${high}` : low ? `${low}以上` : `${high}以下`),
  limitsMean: "値が不明なものは除かれます。幅のある値は、その中央で比べます。",
  applyLimits: "適用",
  clearLimits: "絞り込みを解除",
  nothingWithinLimits: "条件に合うものがありません",
  changeLimits: "絞り込みの条件を変えるか、別のエリアを選んでください。",
  nothingToRank: "このエリアにはほかの候補がありません",
  changeExamples: "別のエリアを選ぶか、例を選び直してください。",
  rankingSummary: (area, shown, total) => `${area}の${number(total)}件から上位${number(shown)}件`,
  comparePlain: "単純な類似度と比べる",
  rankings: { ours: "エリア内での位置づけ", plain: "単純な類似度" },
  rankingMeans: {
    ours: "選んだ例と、その土地での立ち位置が近いもの",
    plain: "言葉・カテゴリ・数値がそのまま近いもの",
  },
  onlyHere: "こちらだけ",
  ofBudget: comparing("高い", "エリア内で最安"),
  ofNumber: comparing("大きい", "エリア内で最小"),
  why: "理由",
  figureTitle: (field) => `エリアごとの${field}の分布`,
  numberShown: "項目",
  logScale: "対数目盛",
  figureMeans:
    "棒は件数です。「低め」「高め」は20件中の最小・最大の平均なので、その外側にも値があります。" +
    "幅のある値は、その中央に置いています。",
  points: { low: "低め(平均)", typical: "標準", high: "高め(平均)" },
  legend: { like: "好き", unlike: "苦手", ours: "おすすめ", plain: "単純な類似度" },
  subjects: {
    like: (count) => `好きな例${count}件`,
    ours: (count) => `上位${count}件`,
    plain: (count) => `単純な類似度の上位${count}件`,
  },
  spans: (subject, field, low, high) =>
    `${subject}の${field}は${high ? `「${low}」から「${high}」まで` : `「${low}」`}。`,
  unknown: (count) => `${count}件は不明です。`,
  undrawn: (areas) => `図にないエリア：${areas}`,
  space: "",
};
