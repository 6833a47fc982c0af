from contextlib import contextmanager
from pathlib import Path

import pytest

import sarcflow

pytestmark = pytest.mark.slow

HOSTILE = '</p></svg><script>alert(1)</script><img src="x.png" onerror="alert(2)"> {{ 7 * 7 }}'
BY = ["product", "created_at:week"]


@contextmanager
def opened(browser, width=1200):
    """summary.html, which must give no error, open no dialog and request nothing else."""
    address, events = Path("summary.html").absolute().as_uri(), []
    page = browser.new_page(offline=True, viewport={"width": width, "height": 800})
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda message: events.append(str(message)))
    page.on("request", lambda request: events.append(request.url))
    page.goto(address)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.close()
    assert events == [address]


def test_the_page_shows_what_the_tables_hold(browser, scored, labelled):
    sarcflow.summary("scored.csv", "summary.html", labels=labelled, by=BY)
    whole, products, weeks = (sarcflow.summary(scored, labels=labelled, by=by) for by in ([], *BY))
    with opened(browser) as page:
        assert f"{whole['sarcastic_share'].item():.1%} sarcastic" in page.inner_text("#headline")
        phone = products.iloc[0]
        assert page.locator("tbody tr").first.locator("td").all_inner_texts()[:-1] == [
            "phone",
            f"{(scored['product'] == 'phone').sum():,}",
            f"{phone['flagged_share']:.1%}",
            str(phone["labelled"]),
            f"{phone['sarcastic_share']:.1%}",
            f"{phone['share_low']:.1%} to {phone['share_high']:.1%}",
        ]
        dots = [dot.bounding_box() for dot in page.locator(".wide .estimate circle").all()]
        assert [dot["x"] for dot in dots] == sorted(dot["x"] for dot in dots)
        from_the_top = sorted(range(4), key=lambda week: dots[week]["y"])
        assert from_the_top == list(weeks.sort_values("sarcastic_share", ascending=False).index)
        assert page.locator(".panels figcaption").all_inner_texts() == ["phone", "router", "tablet"]
        highest = scored.nlargest(20, "sarcasm_score")["text"]
        assert page.locator("#highest .text").all_inner_texts() == list(highest)


def test_without_labels_it_claims_no_true_share(browser, scored):
    sarcflow.summary(scored, "summary.html", by=BY)
    with opened(browser) as page:
        assert "sarcastic" not in page.inner_text("#headline")
        assert "sarcflow sample" in page.inner_text("main")
        assert page.locator(".estimate").count() == 0
        assert page.locator(".wide .flagged circle").count() == 4


def test_users_text_stays_text_on_a_phone_too(browser, scored):
    one = scored[:1].assign(text=HOSTILE + "w" * 300, parent=HOSTILE, product=HOSTILE)
    sarcflow.summary(one, "summary.html", by=BY)
    with opened(browser, width=380) as page:
        assert page.inner_text("#highest .text").startswith(HOSTILE)
        assert page.inner_text("tbody .name") == HOSTILE
        assert page.locator("script, img").count() == 0
