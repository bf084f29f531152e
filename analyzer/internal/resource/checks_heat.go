package resource

import (
	"slices"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
)

func heatChecks() table {
	return table{
		heat.AccessPolicy:     {allowedResourcesExist},
		heat.AutoScalingGroup: {ordered("min_size", "desired_capacity", "max_size")},
		heat.InstanceGroup:    {launchConfigurationIsHere, shortPause("RollingUpdate")},
		heat.RandomString:     {minimumsFit},
		heat.ScalingPolicy: {
			requires(given("min_adjustment_step"), is("adjustment_type", "percent_change_in_capacity")),
		},
	}
}

func notNegative(key string) check {
	return refuse(test(key, "", func(v ir.Value) bool { return v.Float() < 0 }), "has a negative "+key, "use 0 or more")
}

func allowedResourcesExist(s scope) *ir.Diagnostic {
	stack := s.Node.Stack
	if stack.Module == nil || stack.Module.Partial {
		return nil
	}
	for _, item := range s.Key("AllowedResources").Elements() {
		if name := (scope{item, s.target}); name.known() && name.Kind() == ir.StringKind && stack.Module.Resource(name.Text()) == nil {
			return name.fault("name a resource of this template", "there is no resource %s to allow", name.Value)
		}
	}
	return nil
}

// launchConfigurationIsHere checks a name that is written out. Heat looks for it
// only among the resources of the group's own stack.
func launchConfigurationIsHere(s scope) *ir.Diagnostic {
	name, module := s.key("LaunchConfigurationName"), s.Node.Stack.Module
	if !name.known() || name.Text() == "" || module == nil || module.Partial || module.Resource(name.Text()) != nil {
		return nil
	}
	return name.fault("refer to a launch configuration of this template", "this stack has no launch configuration %s", name.Value)
}

// minimumsFit checks that a random string has room for the characters it must have.
func minimumsFit(s scope) *ir.Diagnostic {
	var least float64
	for _, entry := range slices.Concat(s.key("character_classes").entries(), s.key("character_sequences").entries()) {
		if count, known := entry.key("min").number(); known {
			least += count
		}
	}
	if length, known := s.key("length").number(); !known || least <= length {
		return nil
	}
	return s.blame([]string{"length", "character_classes", "character_sequences"}, "raise length, or lower a min",
		"%s has a length of %s, and its minimums add up to more", s.subject(), s.Get("length"))
}

// shortPause checks the ISO 8601 duration in a group's update policy.
func shortPause(policy string) check {
	return func(s scope) *ir.Diagnostic {
		pause := s.Node.UpdatePolicy.Get(policy, "PauseTime")
		text, isTime := strings.CutPrefix(pause.Text(), "PT")
		if length, err := time.ParseDuration(strings.ToLower(text)); !isTime || err != nil || length <= time.Hour {
			return nil
		}
		d := ir.Errorf("", s.Node.Resource.UpdatePolicy.Get(policy, "PauseTime").Place(), "PauseTime %s is more than an hour", pause)
		d.Help = "use PT1H or less"
		return &d
	}
}
