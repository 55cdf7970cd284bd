from worklore.access import Caller
from worklore.core.errors import InvalidInput, within
from worklore.graph import WriteTx
from worklore.knowledge import pipeline
from worklore.knowledge.inputs import NewItems
from worklore.knowledge.models import Item, KnowledgeKind
from worklore.knowledge.placing import Placer
from worklore.providers import Embedder


def remember(tx: WriteTx, caller: Caller, embedder: Embedder, new: NewItems) -> list[Item]:
    """Store items. One with a known key becomes the next version, and a repeat changes nothing."""
    return pipeline.write(tx, caller, embedder, place_all(tx, caller, new))


def place_all(tx: WriteTx, caller: Caller, new: NewItems) -> list[pipeline.Write]:
    placer = Placer(tx, caller, new.items)
    writes = []
    for position, item in enumerate(new.items):
        with within(field := f"items[{position}]"):
            if item.kind is KnowledgeKind.LEARNING:
                raise InvalidInput(
                    "A learning comes only from reviewed runs. Write a MEMORY or a SKILL.",
                    field="kind",
                )
            writes.append(placer.place(item, field))
    return writes
