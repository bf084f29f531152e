#!/usr/bin/python3
"""Write the fields of Designate's zones, record sets and records to facts.tsv."""
from typing import Any

from designate import objects
from designate.objects import fields

import facts

PATTERNS = {
    fields.DomainField: fields.StringFields.RE_ZONENAME, fields.HostField: fields.StringFields.RE_HOSTNAME,
    fields.SRVField: fields.StringFields.RE_SRV_HOST_NAME, fields.Sshfp: fields.StringFields.RE_SSHFP_FINGERPRINT,
}
FORMATS = {fields.IPV4AddressField: "ipv4", fields.IPV6AddressField: "ipv6"}
# The types whose data is their fields in order, with one space between them.
RECORDS = ["A", "AAAA", "CNAME", "MX", "NS", "PTR", "SRV", "SSHFP"]


def schema(field: Any) -> facts.Schema:
    if isinstance(field, fields.IntegerFields):
        return {"type": ["integer"], "minimum": field.min, "maximum": field.max}
    rules = {"pattern": PATTERNS.get(type(field)), "format": FORMATS.get(type(field)),
             "maxLength": getattr(field, "maxLength", None)}
    return {keyword: value for keyword, value in rules.items() if value}


def rows() -> dict[str, facts.Schema]:
    table = {"name.zone": schema(objects.Zone.fields["name"]), "name.host": schema(objects.RecordSet.fields["name"])}
    for name in RECORDS:
        record = getattr(objects, name)
        own = {key: field for key, field in record.fields.items() if key not in objects.Record.fields}
        table[f"data.{name}"] = {"required": list(own),
                                 "properties": {key: schema(field) for key, field in own.items()}}
        if "name" in record.get_recordset_schema_changes():
            table[f"name.{name}"] = schema(record.get_recordset_schema_changes()["name"])
    return table


facts.write(__file__, ["python3-designate"], rows())
