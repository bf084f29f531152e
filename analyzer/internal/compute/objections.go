package compute

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/service"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/nova"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Objections.Define(rule.Rule{
	Name:     nova.DeviceRule,
	Summary:  "a disk that asks for a device name which another disk of its server has",
	Severity: ir.Warning,
	Run:      service.Report(nova.DeviceRule),
})

var _ = builtin.Objections.Define(rule.Rule{
	Name:     nova.PortOptionsRule,
	Summary:  "a server's port_extra_properties that Heat gives to no port",
	Severity: ir.Warning,
	Run:      service.Report(nova.PortOptionsRule),
})
