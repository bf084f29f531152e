package cli

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
)

// inputFlags give a stack its environments, its parameters and its target.
type inputFlags struct {
	environments                                   []string
	parameters, parameterFiles, parameterVariables []string
	target                                         string
	source                                         compiler.Source // nil for the disk
}

// given reports whether any environment or parameter is.
func (f *inputFlags) given() bool {
	return len(f.environments)+len(f.parameters)+len(f.parameterFiles)+len(f.parameterVariables) > 0
}

func (f *inputFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.environments, "environment", "e", nil, "read an environment `FILE`; a later one wins")
	flags.StringArrayVarP(&f.parameters, "parameter", "P", nil, "set a parameter, as `KEY=VALUE`; beats every environment")
	flags.StringArrayVar(&f.parameterFiles, "parameter-file", nil, "set a parameter to a file's content, as `KEY=FILE`")
	flags.StringArrayVar(&f.parameterVariables, "parameter-env", nil, "set a parameter to a secret in an environment variable, as `KEY=VARIABLE`")
	flags.StringVar(&f.target, "target", "", "check against the cloud that `FILE` describes")
	completeFlag(cmd, "environment", files(documentTypes...))
	completeFlag(cmd, "target", files(documentTypes...))
	for _, name := range []string{"parameter", "parameter-file", "parameter-env"} {
		completeFlag(cmd, name, completeParameter)
	}
}

// inputs returns what the compiler needs to make a stack of a template.
func (f *inputFlags) inputs(template string) (compiler.Inputs, error) {
	in := compiler.Inputs{Template: template, Environments: f.environments}
	for _, flag := range []struct {
		usage     string
		arguments []string
		read      func(string) (string, error)
		secret    bool
	}{
		{"-P takes KEY=VALUE", f.parameters, func(value string) (string, error) { return value, nil }, false},
		{"--parameter-file takes KEY=FILE", f.parameterFiles, fileValue, false},
		{"--parameter-env takes KEY=VARIABLE", f.parameterVariables, variableValue, true},
	} {
		for _, argument := range flag.arguments {
			key, rest, ok := strings.Cut(argument, "=")
			if !ok || key == "" { // not quoted, since it may be a secret
				return in, usage.Errorf("%s", flag.usage)
			}
			value, err := flag.read(rest)
			if err != nil {
				return in, fmt.Errorf("cannot read the value of %s: %w", key, err)
			}
			in.Parameters = append(in.Parameters, &ir.Binding{Name: key, Value: ir.String(value).SecretIf(flag.secret)})
		}
	}
	return in, nil
}

func fileValue(name string) (string, error) {
	data, err := paths.Given.ReadFile(name)
	if !utf8.Valid(data) { // as Heat's client does
		return base64.StdEncoding.EncodeToString(data), err
	}
	return string(data), err
}

// variableValue refuses an empty value, which is what CI systems give for a secret
// that they lack. It does not quote the name, which after a stray $ is the secret.
func variableValue(name string) (string, error) {
	switch value := os.Getenv(name); {
	case value == "":
		return "", errors.New("its variable is empty or not set; --parameter-env takes the variable's name, with no $")
	case !utf8.ValidString(value):
		return "", errors.New("its variable is not UTF-8")
	default:
		return value, nil
	}
}
