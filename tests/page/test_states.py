"""Accessibility, themes and widths, and what the page says when there is nothing to show."""

import socket
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cluster_label import Documents
from cluster_label.engine import connect

DESKTOP = {"viewport": {"width": 1280, "height": 900}, "color_scheme": "light", "locale": "en-GB"}
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "locale": "ja-JP"}


def expect_usable(page):
    expect(page.locator('[aria-busy="true"], .loading')).to_have_count(0)
    result = Axe().run(page)
    assert not result.violations_count, result.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("context", [DESKTOP, PHONE], ids=["desktop-light-en", "phone-dark-ja"])
def test_both_jobs_pass_axe_and_fit_the_width(visit, sample, context):
    page = visit(index=sample.documents, q="-存在しない語", ratios=1, context=context)
    page.locator(".facet").nth(2).click()
    expect(page.locator(".facet-panel")).to_be_in_viewport()
    expect_usable(page)
    examples = {"like": ["kyoto-001", "kyoto-010"], "unlike": "kyoto-002"}
    page = visit(index=sample.restaurants, **examples, compare=1, context=context)
    expect(page.locator(".card")).to_have_count(20)
    expect_usable(page)


def test_the_theme_follows_the_system_until_it_is_switched(visit, sample):
    page = visit(index=sample.documents, context={"color_scheme": "dark"})
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")
    page.get_by_role("button", name="light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(247, 247, 245)")


def test_the_policy_allows_only_our_own_files(visit, sample):
    page = visit(index=sample.documents)
    policy = page.reload().headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "unsafe" not in policy


def test_empty_states_say_what_to_do(visit, sample, serve, engine):
    page = visit(index=sample.documents)
    suggestion = page.locator(".notice .chip").first
    expect(suggestion).to_be_visible()
    expect_usable(page)
    suggestion.click()
    expect(page.locator(".hit").first).to_be_visible()
    page.get_by_role("searchbox").fill("ぞぞぞ")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No document has “ぞぞぞ”")).to_be_visible()

    page = visit(index="test-no-such-index")
    expect(page.get_by_role("alert")).to_contain_text("Choose another index")
    expect_usable(page)

    # Behind a proxy, a cluster without security shows only public indices, and there are none.
    page = visit(at=serve(engine, allowed_hosts=["proxy.test"]))
    expect(page.locator(".notice")).to_contain_text("cluster-label index FILE --index NAME")
    expect_usable(page)


def test_failures_say_what_to_do(visit, sample, serve):
    page = visit(index=sample.documents)
    expect(page.locator(".notice .chip").first).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("searchbox").fill("クラブ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The service does not answer")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".hit").first).to_be_visible()

    with socket.socket() as silent:  # ours, and not listening
        silent.bind(("127.0.0.1", 0))
        page = visit(at=serve(connect(f"http://127.0.0.1:{silent.getsockname()[1]}")))
        expect(page.get_by_role("alert")).to_contain_text("The search engine is not available")
        page.get_by_role("link", name="Topics of a file").click()
        expect(page.locator("input[type=file]").first).to_be_attached()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.reload()
        expect(page.locator("input[type=file]").first).to_be_attached()
        assert not [url for url in requests if "/_" in url]


def test_a_cluster_with_security_asks_to_sign_in(visit, serve, secure_engine):
    name = "test-page-private"
    Documents(secure_engine.admin, name).index([{"title": "京都の庭", "body": "石と苔。"}], replace=True)
    user, password = secure_engine.create_user([name])
    service = serve(secure_engine.admin)

    wrong = {"http_credentials": {"username": user, "password": "not-the-password"}}
    page = visit(at=service, index=name, q="京都", context=wrong)
    expect(page.get_by_role("alert").get_by_role("button", name="Sign in")).to_be_visible()

    right = {"http_credentials": {"username": user, "password": password}}
    page = visit(at=service, index=name, q="京都", context=right)
    expect(page.locator(".hit h3")).to_have_text("京都の庭")
    page = visit(at=service, index="test-page-other", context=right)
    expect(page.get_by_role("alert")).to_contain_text("You do not have access")


def test_the_demo_opens_the_page_on_a_search(visit, engine_url, index_name):
    script = f"""
import webbrowser
from cluster_label.cli import demo, main, serve
webbrowser.open = lambda url: print(url, flush=True)
demo.DOCUMENTS_INDEX, demo.RESTAURANTS_INDEX = "{index_name}-documents", "{index_name}-restaurants"
serve.DEFAULT_PORT = 0
main.main()
"""
    command = [sys.executable, "-c", script, "demo", "--serve", "--url", engine_url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = next(line.strip() for line in process.stdout if line.startswith("http"))
            page = visit(at=url.partition("/?")[0], index=f"{index_name}-restaurants")
            expect(page.locator(".item-list li").first).to_be_visible()
            page.goto(url)
            expect(page.get_by_role("searchbox")).to_have_value("ウイルス")
            expect(page.locator(".tile").first).to_be_visible()
        finally:
            process.terminate()
