"""What the keyboard must do wherever a debrief is shown."""

from playwright.sync_api import expect


def expect_keys_to_turn(page, debrief):
    """One tab forward, and then two back, which is the last one."""
    tabs = debrief.get_by_role("tab")
    expect(tabs.first).to_have_attribute("aria-selected", "true")
    for key, tab in (
        ("ArrowRight", tabs.nth(1)),
        ("ArrowLeft", tabs.first),
        ("ArrowLeft", tabs.last),
    ):
        page.keyboard.press(key)
        expect(tab).to_have_attribute("aria-selected", "true")


def expect_keys_to_turn_and_close_the_debrief(page):
    """It has just opened, with the focus on the dialog. The first turn takes it into the frame."""
    debrief = page.frame_locator("#debrief iframe")
    expect_keys_to_turn(page, debrief)
    expect(debrief.get_by_role("tab").last).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#debrief[open], #debrief iframe")).to_have_count(0)


def expect_keys_to_turn_a_shown_match(page):
    """The first one that a notebook's cell has drawn."""
    debrief = page.frame_locator("iframe[title=Debrief] >> nth=0")
    debrief.get_by_role("heading", level=1).click()
    expect_keys_to_turn(page, debrief)
