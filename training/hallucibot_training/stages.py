"""A bundle's trained weights, from which a later stage of training starts."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from hallucibot_guard.errors import BundleError
from hallucibot_guard.risk.bundle import WEIGHTS, Bundle, checksum, load_bundle
from hallucibot_training.heads import Catalogue
from hallucibot_training.network import RiskNetwork
from hallucibot_training.recipe import ARCHITECTURE


@dataclass(frozen=True, slots=True)
class Stage:
    bundle: Bundle
    architecture: dict[str, Any]
    catalogue: Catalogue
    state: dict[str, Tensor] = field(repr=False)

    def lend_to(self, network: RiskNetwork) -> None:
        """Tables that have grown by new kinds or models keep their new entries."""
        for name, tensor in network.state_dict().items():
            if name in self.state:
                tensor[tuple(map(slice, self.state[name].shape))] = self.state[name]


def saved_weights(network: RiskNetwork) -> bytes:
    about = {"architecture": network.recipe.part(ARCHITECTURE), **asdict(network.catalogue)}
    # Half precision is ample for a starting point, and halves the file.
    state = {name: tensor.half().contiguous() for name, tensor in network.state_dict().items()}
    return save(state, {"stage": json.dumps(about)})


def load_stage(folder: Path) -> Stage:
    bundle = load_bundle(folder)
    if not (folder / WEIGHTS).exists():
        raise BundleError(f"{folder}: has no {WEIGHTS} to start from; train it again")
    if checksum((folder / WEIGHTS).read_bytes()) != bundle.manifest.checksums.get(WEIGHTS):
        raise BundleError(f"{folder / WEIGHTS}: damaged; its checksum is not the manifest's")
    try:
        with safe_open(folder / WEIGHTS, "pt") as file:
            about = json.loads(file.metadata()["stage"])
            state = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        architecture = about.pop("architecture")
        catalogue = Catalogue(**{name: tuple(names) for name, names in about.items()})
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise BundleError(f"{folder / WEIGHTS}: damaged: {error}") from None
    return Stage(bundle, architecture, catalogue, state)
