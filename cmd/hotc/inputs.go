package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/ir"
)

// inputFlags give a stack its environments, its parameters and its target.
type inputFlags struct {
	environments, parameters, parameterFiles []string
	target                                   string
	source                                   compiler.Source // nil for the disk
}

// given reports whether any environment or parameter is.
func (f *inputFlags) given() bool {
	return len(f.environments)+len(f.parameters)+len(f.parameterFiles) > 0
}

func (f *inputFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.environments, "environment", "e", nil, "read an environment `FILE`; a later one wins")
	flags.StringArrayVarP(&f.parameters, "parameter", "P", nil, "set a parameter, as `KEY=VALUE`; beats every environment")
	flags.StringArrayVar(&f.parameterFiles, "parameter-file", nil, "set a parameter to a file's content, as `KEY=FILE`")
	flags.StringVar(&f.target, "target", "", "check against the cloud that `FILE` describes")
}

// inputs returns what the compiler needs to make a stack of a template.
func (f *inputFlags) inputs(dir, template string) (compiler.Inputs, error) {
	in := compiler.Inputs{Template: absolute(dir, template)}
	for _, name := range f.environments {
		in.Environments = append(in.Environments, absolute(dir, name))
	}
	for _, argument := range f.parameters {
		key, value, ok := strings.Cut(argument, "=")
		if !ok || key == "" { // not quoted, since it may be a secret
			return in, usagef("-P takes KEY=VALUE")
		}
		in.Parameters = append(in.Parameters, &ir.Binding{Name: key, Value: ir.String(value)})
	}
	for _, argument := range f.parameterFiles {
		key, name, ok := strings.Cut(argument, "=")
		if !ok || key == "" {
			return in, usagef("--parameter-file takes KEY=FILE")
		}
		data, err := os.ReadFile(name)
		if err != nil {
			return in, fmt.Errorf("cannot read the value of %s: %w", key, err)
		}
		value := string(data)
		if !utf8.Valid(data) { // as Heat's client does
			value = base64.StdEncoding.EncodeToString(data)
		}
		in.Parameters = append(in.Parameters, &ir.Binding{Name: key, Value: ir.String(value)})
	}
	return in, nil
}

// absolute returns a path as the compiler names files.
func absolute(dir, name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return filepath.ToSlash(filepath.Clean(name))
}
