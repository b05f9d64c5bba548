// The service's errors that a reader can cause or mend, in Japanese. Each is [pattern, text for its groups].

export default [
  [/^no such index \[(.*?)\]/, (name) => `インデックス「${name}」はありません。`],
  [
    /^The field '(.*?)' holds numbers, and '(.*)' is not/,
    (name, end) => `${name}は数値の項目です。「${end}」は数値として読めません。`,
  ],
  [
    /^The field '(.*?)' holds dates, and '(.*)' is not/,
    (name, end) =>
      `${name}は日付の項目です。「${end}」は日付として読めません。2024、2024/4、2024/4/1 のように入力してください。`,
  ],
  [/^The range .* of '(.*)' ends before/, (name) => `${name}の範囲は、始まりと終わりが逆になっています。`],
  [
    /^The field '(.*?)' is not one of numbers or dates/,
    (name) => `${name}は数値や日付の項目ではないため、範囲を指定できません。`,
  ],
  [/^The field '(.*?)' cannot be used to sort/, (name) => `項目「${name}」では並べ替えられません。`],
  [/^There is no field '(.*?)'/, (name) => `項目「${name}」はありません。`],
  [/^Cannot filter by '(.*?)'/, (name) => `項目「${name}」は、この値では絞り込めません。`],
  [/^The field '(.*?)' cannot answer AND/, (name) => `項目「${name}」はタイトルや本文に使えません。`],
  [/^No area is called '(.*?)'/, (name) => `エリア「${name}」はありません。`],
  [/^No \w+ has the id or name '(.*?)'/, (name) => `「${name}」は見つかりません。`],
  [/^A filter is FIELD=VALUE/, () => "絞り込みは「項目=値」の形で指定してください。"],
  [/^A URL may have at most/, () => "検索条件が長すぎます。"],
  [/that one search may fetch/, () => "文書が大きすぎます。分類対象の件数を減らしてください。"],
  [
    /^The topics file, line (\d+): (.*)/,
    (line, cause) => `トピック定義の ${line} 行目に誤りがあります: ${cause}`,
  ],
  [
    /^The file has more than/,
    () => "ファイルが上限（20 MB・10万行・2,000万字）を超えています。分けてください。",
  ],
  [
    /^The input holds no|holds no records/,
    () => "ファイルに行がありません。正しいファイルか確かめてください。",
  ],
  [/^Left out as a footer or greeting: "(.*)"/, (text) => `「${text}」などの定型文は、回答から除きました。`],
  [
    /^The answers differ enough for only (\d+)/,
    (count) => `この回答から作れるトピックは ${count} 個でした。`,
  ],
  [/^No answer fits any/, () => "保存したトピックに当てはまる回答がありません。"],
  [/^Rows that could not be read: ([\d,]+)/, (count) => `読めない行を ${count} 行除きました。`],
];
