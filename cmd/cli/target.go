package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
	"github.com/hotc-project/hotc/compiler"
	"github.com/hotc-project/hotc/compiler/project"
	"github.com/hotc-project/hotc/internal/hot"
	"github.com/hotc-project/hotc/internal/paths"
	"github.com/hotc-project/hotc/internal/usage"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/catalog"
	"github.com/hotc-project/hotc/runtime/openstack"
)

type pullOptions struct{ cloud, output string }

func targetCommand() *cobra.Command {
	var o pullOptions
	pull := &cobra.Command{
		Use:   "pull [-o FILE]",
		Short: "Describe a live cloud, for checks offline",
		Long: "Write what a cloud offers this project: services, Neutron's extensions, default\n" +
			"transports, flavors, images, networks, key pairs, quotas and resource types. It\n" +
			"needs no special rights and holds no credential. If FILE is a target already,\n" +
			"what cannot be discovered is kept: release, limits, broken_transports and\n" +
			"unknown services.",
		Example: examples(
			"hotc target pull --os-cloud prod -o clouds/prod.yaml",
		),
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context()) },
	}
	addCloud(pull, &o.cloud)
	pull.Flags().StringVarP(&o.output, "output", "o", "", "write the target to `FILE` (default standard output)")
	cmd := &cobra.Command{
		Use:   "target",
		Short: "Work with descriptions of clouds",
		Long: "A target is a file that describes one cloud: its services, defaults, flavors,\n" +
			"images and quotas. With --target, build checks a stack against it, offline.",
		Example: examples(
			"hotc target pull --os-cloud prod -o clouds/prod.yaml",
			"hotc build --target clouds/prod.yaml",
		),
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usage.Errorf("say what to do: hotc target pull") },
	}
	cmd.AddCommand(pull)
	return cmd
}

func (o *pullOptions) run(ctx context.Context) error {
	earlier, err := o.earlier()
	if err != nil {
		return err
	}
	t, err := openstack.Describe(ctx, openstack.Options{Cloud: o.cloud})
	if err != nil {
		return err
	}
	t.Release, t.Limits, t.BrokenTransports = earlier.Release, earlier.Limits, earlier.BrokenTransports
	for name, stated := range earlier.Services {
		if t.Services[name] == catalog.Unknown {
			t.Services[name] = stated
		}
	}
	data, err := json.Marshal(t)
	if err != nil {
		return err
	}
	document, err := ir.ParseJSON(string(data))
	if err != nil {
		return err
	}
	text := "# Written by `hotc target pull`.\n" + hot.YAML(document)
	if o.output == "" {
		_, err = os.Stdout.WriteString(text)
		return err
	}
	if err = os.MkdirAll(filepath.Dir(o.output), os.ModePerm); err == nil {
		err = replaceFile(o.output, anyone, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("cannot write the target to %s: %w", o.output, err)
	}
	notef("wrote %s", o.output)
	return nil
}

// earlier reads the file that is to be replaced, and refuses one that is no target.
func (o *pullOptions) earlier() (*catalog.Target, error) {
	if info, _ := os.Stat(o.output); info == nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return &catalog.Target{}, nil
	}
	w, err := newWorkspace(&inputFlags{})
	if err != nil {
		return nil, err
	}
	t, findings := project.ReadTarget(compiler.Disk(), paths.Absolute(o.output))
	if t == nil {
		tell(func(p *report.Printer) {
			p.Diagnostics(report.Findings{List: findings[:min(1, len(findings))], Dir: w.dir}, ir.Warning)
		})
		return nil, fmt.Errorf("%s is no valid target, so it is left as it is: mend it or remove it", o.output)
	}
	return t, nil
}
