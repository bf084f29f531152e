#!/usr/bin/python3
"""Write Barbican's request schemas, and the keys that its own plug-ins can make, to facts.tsv."""
from barbican.common import validators
from barbican.plugin.crypto.base import PluginSupportTypes as Support
from barbican.plugin.util import mime_types

import facts


def key(algorithms: list[str], lengths: list[int]) -> facts.Schema:
    return {"properties": {"algorithm": {"enum": algorithms}, "bit_length": {"enum": lengths}}}


facts.write(__file__, ["python3-barbican"], {
    "secret": facts.subset(validators.NewSecretValidator().schema),
    "container": facts.subset(validators.ContainerValidator().schema),
    "content-type": {"enum": [name for name in mime_types.SUPPORTED if ";" not in name]},
    "generates.key": key(Support.SYMMETRIC_ALGORITHMS, Support.SYMMETRIC_KEY_LENGTHS),
    "generates.asymmetric": key(Support.ASYMMETRIC_ALGORITHMS, Support.ASYMMETRIC_KEY_LENGTHS),
})
