"""Named variants in the data folder."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from hiddenroles import Refusal
from hiddenroles.games import GAMES
from hiddenroles.store.held_folder import HeldFolder
from hiddenroles.store.variants import MOST_VARIANTS, Variant, Variants

ROZVRAT = GAMES["rozvrat"]


@pytest.fixture
def variants(tmp_path):
    return Variants(tmp_path, ROZVRAT)


def test_a_variant_keeps_what_differs_from_the_book_for_its_own_game(variants, tmp_path):
    assert variants.all() == []
    variants.save("  Zuřivá ", {"max_dice": 2, "base_faces": 1, "mode": "phones"})
    variants.save("Čtvrtek", {})
    assert Variants(tmp_path, ROZVRAT).all() == [
        Variant("Čtvrtek", {}),
        Variant("Zuřivá", {"max_dice": 2}),
    ]
    assert Variants(tmp_path, GAMES["insider"]).all() == []
    variants.delete("čtvrtek")
    assert [each.name for each in variants.all()] == ["Zuřivá"]
    with pytest.raises(Refusal, match="no variant “Čtvrtek”"):
        variants.delete("Čtvrtek")


def test_a_name_in_use_is_replaced_only_when_asked(variants):
    variants.save("Fast", {"max_dice": 2})
    with pytest.raises(Refusal, match="already") as refused:
        variants.save("FAST", {"max_dice": 3})
    assert refused.value.code == "name_taken"
    assert variants.named("fast").settings == {"max_dice": 2}
    variants.save("FAST", {"max_dice": 3}, replace=True)
    assert variants.all() == [Variant("FAST", {"max_dice": 3})]


@pytest.mark.parametrize("name", ["../../up", "CON", "a:b*?", "🎲", "<b>x</b>", ".hidden"])
def test_any_name_stays_inside_the_folder(variants, tmp_path, name):
    variants.save(name, {})
    assert variants.all() == [Variant(name, {})]
    assert [path.parent for path in tmp_path.rglob("*.json")] == [tmp_path / "variants/rozvrat"]


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        (" ", {}, "visible character"),
        ("x" * 31, {}, "at most 30"),
        ("a\nb", {}, "line breaks"),
        ("short game", {}, "name of a preset"),
        ("Fine", {"max_dice": 9}, "“max_dice” takes: 1–8"),
        ("Fine", {"dice": 2}, "no setting “dice”"),
        ("Fine", {"mode": "table"}, "cannot hold the setting “mode”"),
    ],
)
def test_bad_names_and_settings_are_refused(variants, name, settings, cause):
    with pytest.raises(Refusal, match=cause):
        variants.save(name, settings)
    assert variants.all() == []


@pytest.mark.parametrize(
    "content", [b"", b"\xff\x00", b"[]", b'{"name": "Hurt", "settings": {"max_dice": 99}}']
)
def test_a_damaged_file_costs_no_other_and_is_kept(variants, tmp_path, content):
    variants.save("Hurt", {"max_dice": 2})
    (path,) = tmp_path.rglob("*.json")
    variants.save("Sound", {})
    path.write_bytes(content)
    assert (variants.all(), variants.damaged()) == ([Variant("Sound", {})], [path])
    variants.save("Hurt", {"max_dice": 3})
    assert variants.named("Hurt").settings == {"max_dice": 3}
    assert path.read_bytes() == content


def test_a_file_from_a_friend_is_read_under_any_file_name(variants, tmp_path):
    variants.save("Gift", {})
    sent = '{"name": "Gift", "settings": {"risky_gain": 4}}'
    (tmp_path / "variants/rozvrat/sent.json").write_text(sent, "utf-8-sig")
    assert variants.all() == [variants.named("Gift")] == [Variant("Gift", {"risky_gain": 4})]
    variants.delete("Gift")
    assert variants.all() == []


def test_a_failed_write_leaves_the_older_variant(variants, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    variants.save("Fast", {"max_dice": 2})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="No space left"):
        variants.save("Fast", {"max_dice": 3}, replace=True)
    assert (variants.all(), variants.damaged()) == ([Variant("Fast", {"max_dice": 2})], [])


def test_of_those_who_save_one_name_at_once_one_gets_it(tmp_path):
    def save(dice):
        try:
            return Variants(tmp_path, ROZVRAT).save("Ours", {"max_dice": dice})
        except Refusal:
            return None

    with ThreadPoolExecutor(4) as pool:
        saved = [each for each in pool.map(save, range(5, 9)) if each]
    assert len(saved) == 1
    assert Variants(tmp_path, ROZVRAT).all() == saved


def test_a_full_list_takes_no_new_name_but_still_a_change(variants):
    for number in range(MOST_VARIANTS):
        variants.save(f"No. {number}", {})
    with pytest.raises(Refusal, match="at most 100 variants"):
        variants.save("One more", {})
    assert variants.save("No. 7", {"news": True}, replace=True) == variants.named("No. 7")


def test_a_lost_folder_hands_its_variants_on_and_replaces_none(tmp_path):
    lost, new = (HeldFolder(tmp_path / name) for name in ("lost", "new"))
    for name, dice in ("Only here", 1), ("Same", 2), ("Clash", 3):
        Variants(lost.path, ROZVRAT).save(name, {"max_dice": dice})
    for name in "Same", "Clash":
        Variants(new.path, ROZVRAT).save(name, {"max_dice": 2})
    lost.look_after(0, date.today())
    shutil.rmtree(lost.path)
    lost.copy_into(new)
    for held in lost, new:
        held.close(date.today())
    found = {each.name: each.settings["max_dice"] for each in Variants(new.path, ROZVRAT).all()}
    assert found == {"Only here": 1, "Same": 2, "Clash": 2, "Clash (2)": 3}
