"""The kinds of model, each imported only when it is asked for."""

from pathlib import Path
from pkgutil import resolve_name

from logwarden.errors import UsageError, needing_extra
from logwarden.models.base import Model
from logwarden.models.card import GRAPH, LLM, read_card

KINDS = {
    "lightgbm": "logwarden.models.records:RecordModel",
    "sequence": "logwarden.models.sequence:SequenceModel",
    "lstm-transformer": "logwarden.models.neural.hybrid:HybridModel",
    "sync-attention": "logwarden.models.neural.synchronized:SynchronizedModel",
    GRAPH: "logwarden.models.neural.passing:GraphModel",
}


def model_class(kind: str) -> type[Model]:
    if kind not in KINDS:
        raise UsageError(f"There is no model {kind!r}. Choose from {', '.join([*KINDS, LLM])}.")
    with needing_extra("neural", f"The {kind} model"):
        found: type[Model] = resolve_name(KINDS[kind])
    return found


def load_model(folder: Path) -> Model:
    card = read_card(folder)
    kind = model_class(card.kind)
    try:
        model = kind.load(folder)
    except UsageError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        raise UsageError(f"The model in {folder} is damaged: {error}") from error
    model.threshold = card.threshold
    return model
