"""An analyst's whole job on the page, with no engine."""

import io

import openpyxl
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cluster_label import samples
from cluster_label.topics import read_topics

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.querySelector("main").dispatchEvent(drop);
}"""


def topic(page, label):
    return page.locator(".topic-line", has_text=label)


def downloaded(page, button):
    with page.expect_download() as event:
        page.get_by_role("button", name=button, exact=True).click()
    return event.value.path().read_bytes()


def expect_usable(page):
    result = Axe().run(page)
    assert not result.violations_count, result.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_find_correct_download_and_apply_to_the_next_file(visit, serve):
    page = visit(at=serve(None), view="topics")
    expect(page.get_by_text("Up to 20 MB")).to_be_visible()
    page.evaluate(DROP, ["survey.csv", samples.SURVEY.read_text("utf-8")])
    expect(page.get_by_label("Question")).to_have_value("ご意見・ご感想")
    page.get_by_label("Compare by").select_option("年代")
    page.get_by_role("button", name="Find topics").click()
    expect(page.get_by_text("138 answers in 11 topics")).to_be_visible()
    expect(page.locator(".segment-table tr", has_text="駐車場が少ない")).to_contain_text("▲")

    topic(page, "バスを増やしてほしい").click()
    expect(page.locator(".topic-answers").first).to_contain_text("一本逃すと一時間待ち")
    page.get_by_label("Name", exact=True).fill("<b>交通</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".topic-detail h2")).to_have_text("<b>交通</b>")
    counts = [int(topic(page, name).locator(".figure").first.inner_text()) for name in ("交通", "駐車場")]
    topic(page, "駐車場が少ない").click()
    page.get_by_label("Merge into").select_option("<b>交通</b>")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(topic(page, "交通").locator(".figure").first).to_have_text(str(sum(counts)))
    page.get_by_role("button", name="Delete this topic").click()
    expect(topic(page, "交通")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(topic(page, "交通")).to_have_count(1)
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)
    expect_usable(page)

    assert "&lt;b&gt;交通&lt;/b&gt;" in downloaded(page, "Report").decode()
    book = openpyxl.load_workbook(io.BytesIO(downloaded(page, "Workbook")))
    assert [book["Topics"]["A2"].value, book["Topics"]["C2"].value] == ["<b>交通</b>", sum(counts)]
    saved = downloaded(page, "Topics file")
    assert len(read_topics(saved).names) == 10

    next_month, excel = openpyxl.Workbook(), io.BytesIO()
    for text in ["回答", "バスが来ない", "駐車場が遠い", "クラゲが怖い", "クラゲに刺された", "クラゲだらけ"]:
        next_month.active.append([text])
    next_month.save(excel)
    page.reload()
    page.get_by_label("Choose a file").set_input_files(
        {"name": "next.xlsx", "mimeType": "", "buffer": excel.getvalue()}
    )
    page.get_by_label("Apply saved topics").set_input_files(
        {"name": "t.toml", "mimeType": "", "buffer": saved}
    )
    expect(topic(page, "交通")).to_contain_text("40.0%")
    topic(page, "クラゲ").click()
    page.get_by_role("button", name="Add to my topics").click()
    expect(page.get_by_text("5 answers in 11 topics. In no topic: 0.")).to_be_visible()


def test_progress_failures_and_nothing_found_in_japanese_on_a_phone(visit, serve, tmp_path):
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "locale": "ja-JP"}
    page = visit(at=serve(None), view="topics", context=phone)
    (tmp_path / "large.csv").write_bytes(b"a" * 20_000_001)
    page.get_by_label("ファイルを選ぶ").set_input_files(tmp_path / "large.csv")
    expect(page.get_by_role("alert")).to_contain_text("20 MB を超えています")
    page.get_by_label("ファイルを選ぶ").set_input_files(samples.SURVEY)
    page.get_by_label("保存したトピックを適用").set_input_files(
        {"name": "t.toml", "mimeType": "", "buffer": b"[[topic]]\nnmae = 'a'"}
    )
    expect(page.get_by_role("alert")).to_contain_text("2 行目")

    held = []
    page.route("**/_topics*", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="トピックを見つける").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="中止").click()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    page.get_by_role("button", name="トピックを見つける").click()
    expect(topic(page, "駐車場が少ない")).to_be_visible()
    expect_usable(page)
    page.get_by_label("設問").select_option("回答日")
    page.get_by_role("button", name="トピックを見つける").click()
    expect(page.get_by_text("別の設問を選んでください")).to_be_visible()
