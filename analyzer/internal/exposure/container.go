package exposure

import (
	"github.com/hotc-project/hotc/analyzer/internal/builtin"
	"github.com/hotc-project/hotc/analyzer/internal/property"
	"github.com/hotc-project/hotc/analyzer/rule"
	"github.com/hotc-project/hotc/internal/types/aws"
	"github.com/hotc-project/hotc/internal/types/swift"
	"github.com/hotc-project/hotc/ir"
)

var _ = builtin.Define(rule.Rule{
	Name:     "public-container",
	Summary:  "a Swift container that anyone can read, or that every user of the cloud can write to",
	Severity: ir.Info,
	Run:      findPublicContainers,
})

func findPublicContainers(pass *rule.Pass) {
	for p := range property.Made(pass, swift.Container) {
		switch read := p.Key("X-Container-Read"); swift.AudienceOf(read.Text()) {
		case swift.Anyone:
			public(pass, read, "anyone can read")
		case swift.LoggedIn:
			public(pass, read, "every user of the cloud can read")
		case swift.Named:
		}
		if write := p.Key("X-Container-Write"); swift.AudienceOf(write.Text()) == swift.LoggedIn {
			public(pass, write, "every user of the cloud can write to")
		}
	}
	for p := range property.Made(pass, aws.Bucket) {
		if access := p.Key("AccessControl"); access.Text() == "PublicRead" || access.Text() == "PublicReadWrite" {
			public(pass, access, "anyone can read")
		}
	}
}

func public(pass *rule.Pass, at property.Field, who string) {
	d := at.Findingf("%s %s", who, property.Name(at.Node))
	pass.Report(at.Node, d.Helpf("name the projects or users that need it, unless it is meant to be public"))
}
