package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/cmd/hotc/internal/report"
	"github.com/hotc-project/hotc/ir"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain [RULE]",
		Short:   "Show a rule's page, or list the rules",
		Long:    "Show what a rule finds and why, with a bad and a good example. The rule's name is\nin the brackets of a finding. For a policy, show what hotc.yaml says of it.",
		Example: "  hotc explain\n  hotc explain cycle",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return ruleNames(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return show(os.Stdout, listRules)
			}
			return explain(args[0])
		},
	}
}

func ruleNames() (names []string) {
	for _, r := range analyzer.Rules() {
		names = append(names, r.Name)
	}
	return names
}

func listRules(p *report.Printer) {
	width := 0
	for _, name := range ruleNames() {
		width = max(width, len(name))
	}
	for _, r := range analyzer.Rules() {
		p.Linef("%-*s  %-7s  %s", width, r.Name, r.Severity, r.Summary)
	}
}

func explain(name string) error {
	if r := analyzer.Lookup(name); r != nil {
		_, err := fmt.Print(r.Page)
		return err
	}
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return err
	}
	names := ruleNames()
	setup, _ := w.project("").Setup()
	for _, policy := range setup.Policies {
		if names = append(names, policy.Name.Value); policy.Name.Value == name {
			return show(os.Stdout, func(p *report.Printer) {
				p.Linef("# %s", name)
				p.Linef("")
				p.Linef("A policy of this project, in %s.", w.shown(policy.Name.Span.String()))
				p.Linef("")
				for _, row := range [][2]string{
					{"match", policy.Match.Value}, {"require", policy.Require.Value},
					{"message", policy.Message.Value}, {"severity", policy.Severity.String()},
				} {
					if row[1] != "" {
						p.Linef("%s: %s", row[0], strings.TrimSpace(row[1]))
					}
				}
			})
		}
	}
	return noRule(name, names)
}

func noRule(name string, names []string) error {
	var near []string
	if best, _ := ir.Nearest(name, names); best != "" {
		near = []string{best}
	} else if len(name) > 2 {
		for _, candidate := range names {
			if strings.Contains(candidate, name) {
				near = append(near, candidate)
			}
		}
	}
	if near == nil {
		return usagef("there is no rule %q; `hotc explain` lists them", name)
	}
	return usagef("there is no rule %q; did you mean %s?", name, strings.Join(near, " or "))
}
