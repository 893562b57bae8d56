"""What the search box makes of roles, in a real browser."""

from playwright.sync_api import expect

import purport

TEXTS = [
    "The bank closed my savings account.",
    "The bank closed my current account.",
    "I never received my card.",
    "I received a letter.",
]


def test_the_search_box_reads_every_word_or_asks(page, client, folder):
    purport.cluster(TEXTS, 1).save(folder / "a.purport")

    def search(query):
        page.goto(f"{client.base_url}#/c/a")
        expect(page.get_by_text("4 documents in")).to_be_visible()
        page.get_by_role("searchbox", name="Search").fill(query)
        page.keyboard.press("Enter")

    def expect_roles(**roles):
        for name, words in roles.items():
            expect(page.locator(f".roles-form [name={name}]")).to_have_value(words)

    for marks in ('""', "“”", "„“", "«»", "‘’", "''", ("“", "")):
        search(f"who:bank what:{marks[0]}savings account{marks[1]}")
        expect_roles(who="bank", what="savings account")
    expect(page.locator(".statement")).to_have_count(1)

    search("did:close, cancel what:savings what:account affirmed")
    expect_roles(did="close, cancel", what="savings account", denied="false")

    search("did:receive card")
    expect(page.locator("h1")).to_have_text("“card” has no role")
    page.get_by_role("link", name="did:“receive” what:“card”").click()
    expect(page.locator(".statement")).to_contain_text(["never received"])

    search("letter did:receive")
    page.get_by_role("link", name="A search for “receive letter”").click()
    expect(page.locator("ol.rows > li").first).to_contain_text("I received a letter.")
