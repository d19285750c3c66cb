"""What logwarden is compared with. Each runs in its own process, as logwarden does."""

import sys


def drain(path):
    """Drain3 alone, with four masks."""
    from drain3 import TemplateMiner
    from drain3.masking import MaskingInstruction
    from drain3.template_miner_config import TemplateMinerConfig

    config = TemplateMinerConfig()
    config.masking_instructions = [
        MaskingInstruction(r"\b\d{1,3}(?:\.\d{1,3}){3}\b", "IP"),
        MaskingInstruction(r"\b0x[0-9a-fA-F]+\b", "HEX"),
        MaskingInstruction(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", "UUID"),
        MaskingInstruction(r"\d+", "NUM"),
    ]
    miner = TemplateMiner(config=config)
    with open(path, encoding="utf-8") as lines:  # noqa: PTH123
        for line in lines:
            miner.add_log_message(line)


def paging(index):
    """Scrolling an index and decoding the pages, with logwarden's own client."""
    from logwarden.cluster.client import Cluster
    from logwarden.cluster.search import Search
    from logwarden.core.clock import END_OF_TIME
    from logwarden.core.settings import load_settings

    search = Search(Cluster(load_settings().elasticsearch), index)
    print(sum(map(len, search.pages(0, END_OF_TIME))), "events")


if __name__ == "__main__":
    {"drain": drain, "paging": paging}[sys.argv[1]](sys.argv[2])
