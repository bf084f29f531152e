// Package analyzer finds the mistakes that Heat would meet during a deployment,
// or never report. [Check] takes a unit, as package compiler/project makes them,
// and returns its graph and its findings.
//
// Package rule says what a rule is. The built-in ones are in a package for each
// family under internal, each with its page beside it. Their cases are in
// testdata/analyzer at the root of the repository.
package analyzer
