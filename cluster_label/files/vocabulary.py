"""What people call their columns.

Each text is one tier of names. An earlier tier wins, and two columns of one tier are ambiguous.
The role's own name stands above them all. Names are spelt as `roles.name_key` leaves them.
"""

from cluster_label.files import values
from cluster_label.files.roles import Role, Schema

SERIAL_NAMES = "no number num 番号 通し番号 連番 項番 # index unnamed:0 column1"
"""Columns that often just count the rows."""

PERSON_NAMES = (
    "氏名 名前 お名前 ご氏名 姓 名 フリガナ ふりがな 回答者 回答者名 投稿者 投稿者名 担当者 担当者名"
    " 顧客名 ニックネーム author authorname fullname firstname lastname surname username"
    " nickname respondent customername"
)
ADDRESS_NAMES = "住所 所在地 address 店舗住所 施設所在地 営業所所在地 営業施設所在地 所在地連結表記"
DESCRIPTIONS = "description abstract summary snippet 説明 説明文 概要 要約 要旨 詳細"

_ID = "識別子 uid uuid key 管理番号 整理番号 コード"
_URL = Role(
    "url", values.text, ("link リンク uri permalink", "website homepage hp ホームページ 店舗url 記事url")
)

DOCUMENT_ROLES = (
    Role("id", values.identifier, ("docid documentid articleid 文書id 記事id 回答id 文書番号", _ID)),
    Role(
        "title",
        values.text,
        ("タイトル", "題名 表題 件名 見出し 題 headline subject heading", "name 名称 商品名"),
    ),
    Role(
        "body",
        values.text,
        (
            "本文",
            "text content contents fulltext bodytext 内容 テキスト 文章 記事本文",
            "article document message review reviewtext comment comments answer response feedback"
            " 記事 文書 メッセージ"
            " レビュー 口コミ クチコミ コメント 回答 回答内容 自由記述 自由回答 意見 ご意見 感想 ご感想"
            " 問い合わせ内容 お問い合わせ内容 問合せ内容 お問合せ内容 相談内容",
            DESCRIPTIONS,
        ),
    ),
    _URL,
)

DOCUMENTS = Schema(DOCUMENT_ROLES, needs=(("body", "title"),), main="body")

RESTAURANT_ROLES = (
    Role(
        "id",
        values.identifier,
        ("restaurantid shopid storeid businessid placeid 店舗id 店id 店舗番号 店舗コード", _ID),
    ),
    Role(
        "name",
        values.label,
        (
            "店名 店舗名 店舗名称 restaurantname shopname storename businessname",
            "名称 屋号 施設名 施設名称 お店 店舗 レストラン名 飲食店名 restaurant shop store"
            " 営業施設名称屋号又は商号 営業所の名称屋号又は商号 屋号又は商号 営業施設名称"
            " 営業所名称 営業所の名称 施設の名称 営業所名",
            "名前 title タイトル",
        ),
    ),
    Role(
        "area",
        values.label,
        (
            "エリア エリア名 areaname",
            "地域 地域名",
            "city town 都市 都市名 市区町村 市区町村名 市町村 市町村名 所在地市区町村 施設所在地市区町村",
            "region district neighborhood neighbourhood 地区 地区名",
            "prefecture 都道府県 都道府県名 所在地都道府県 施設所在地都道府県",
            "地方公共団体名",
        ),
    ),
    Role(
        "categories",
        values.labels,
        ("category tag tags カテゴリ カテゴリー カテゴリ名 タグ 分類 区分2 小分類",),
        gathers=True,
    ),
    Role(
        "genre",
        values.label,
        (
            "ジャンル ジャンル名",
            "cuisine cuisines 料理ジャンル 料理の種類 ジャンル1",
            "区分2 小分類 業態",
            "区分 区分1 大分類 業種 種別 種類 営業の種類 type",
        ),
    ),
    Role(
        "description",
        values.text,
        (
            "説明 説明文",
            "紹介 紹介文 店舗紹介 お店紹介 概要 about summary desc",
            "本文 内容 詳細 特徴 pr pr文 キャッチコピー body text content",
            "コメント 口コミ レビュー comment review",
        ),
    ),
    Role(
        "budget",
        values.as_spelt,
        (
            "予算 平均予算",
            "予算夜 夜予算 夜の予算 予算ディナー ディナー予算 dinnerbudget budgetdinner",
            "price pricerange averageprice cost 価格 価格帯 料金 料金基本 値段 客単価 平均価格",
            "予算昼 昼予算 昼の予算 予算ランチ ランチ予算 lunchbudget budgetlunch",
        ),
    ),
    Role("lat", values.number, ("latitude 緯度 北緯",)),
    Role("lon", values.number, ("longitude lng long 経度 東経",)),
)

_OF_RESTAURANTS = {role.name: role for role in RESTAURANT_ROLES}
ITEM_ROLES = (
    Role(
        "id",
        values.identifier,
        ("itemid productid hotelid 商品id 物件id 施設id", *_OF_RESTAURANTS["id"].tiers),
    ),
    Role(
        "name",
        values.label,
        ("itemname productname hotelname 商品名 品名 物件名 ホテル名 宿名", *_OF_RESTAURANTS["name"].tiers),
    ),
    *(_OF_RESTAURANTS[name] for name in ("area", "lat", "lon")),
)

TABLE_ROLES = {
    role.name: role
    for role in (
        Role("id", values.identifier, ("docid documentid restaurantid shopid 店舗id 文書id",)),
        Role("ids", values.identifiers, ("docids hits",)),
        Role("intent", values.label, ("意図 検索意図 目的 topic", "query queryid qid クエリ")),
        Role("query", values.text, ("クエリ 検索語 q",)),
        Role("grade", values.number, ("relevance rel 適合度 関連度", "評価 判定 score rating label")),
    )
}
