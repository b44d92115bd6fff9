import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_one_tap_makes_the_cards_and_text_large(visit, small_site):
    [ana] = small_site.players("Ana")
    page = visit("/settings/", ana)
    height = page.get_by_role("heading", name="Notices").bounding_box()["height"]
    page.get_by_role("button", name="Large").click()
    expect(page.get_by_role("button", name="Large")).to_have_attribute("aria-pressed", "true")
    assert page.get_by_role("heading", name="Notices").bounding_box()["height"] > height * 1.1


def test_a_switch_and_a_time_zone_in_the_readers_words_are_saved(visit, small_site):
    [ana] = small_site.players("Ana")
    page = visit("/settings/", ana)
    page.get_by_role("switch", name="Device: Results").uncheck()
    page.get_by_text("Language and time zone").click()
    page.locator("#id_language").select_option("pt-br")
    page.locator("#id_time_zone").select_option(label="São Paulo · Brasilia Standard Time")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("switch", name="Aparelho: Resultados")).not_to_be_checked()
    expect(page.get_by_role("switch", name="Aparelho: Minha vez")).to_be_checked()
    page.get_by_text("Idioma e fuso horário").click()
    expect(page.locator("#id_time_zone :checked")).to_have_text("São Paulo · Horário Padrão de Brasília")
