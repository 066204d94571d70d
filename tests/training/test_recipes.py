from pathlib import Path

import pytest

from hallucibot_guard.errors import InputError
from hallucibot_training.recipe import Recipe, load_recipe, recipe_names


def test_shipped_recipes_load_and_the_papers_share_table_12():
    recipes = {name: load_recipe(name) for name in recipe_names()}
    papers = [recipe for name, recipe in recipes.items() if name.startswith("paper-")]
    assert len(papers) == 3 and recipes["bundled"] != Recipe()
    assert {
        (r.learning_rate, r.epochs, r.batch_size * r.gradient_accumulation) for r in papers
    } == {(5e-6, 5, 8)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("seed: 1\nepoch: 2", "r.yaml:2: epoch: unknown key; did you mean 'epochs'"),
        ("epochs: 0", "r.yaml:1: epochs"),
        ("target: ordinl", "r.yaml:1: target"),
    ],
)
def test_a_wrong_setting_names_its_line(text, expected):
    Path("r.yaml").write_text(text)
    with pytest.raises(InputError, match=expected):
        load_recipe("r.yaml")
