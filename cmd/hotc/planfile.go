package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/ir/plan"
)

// writePlan writes a plan to a file, whole or not at all.
func writePlan(path string, p *plan.Plan) error {
	var err error
	switch existing, _ := os.Stat(path); {
	case existing != nil && isInput(existing, p.Program):
		return usagef("-o %s would overwrite a file that the stack is made from", path)
	case existing != nil && !existing.Mode().IsRegular(): // a pipe or a device
		err = writeFile(path, 0, p)
	default:
		err = replaceFile(path, p)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // its path may be the temporary one
	}
	if err != nil {
		return fmt.Errorf("cannot write the plan to %s: %w", path, err)
	}
	if len(p.Required) > 0 {
		notef("wrote %s; apply needs a value for %s", path, strings.Join(p.Required, ", "))
	} else {
		notef("wrote %s", path)
	}
	return nil
}

func isInput(file fs.FileInfo, program *ir.Program) bool {
	names := slices.AppendSeq(slices.Collect(maps.Keys(program.Modules)), maps.Keys(program.Data))
	for _, f := range program.Environment.Files {
		names = append(names, f.Name())
	}
	return slices.ContainsFunc(names, func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && os.SameFile(info, file)
	})
}

func replaceFile(path string, p *plan.Plan) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary := filepath.Join(filepath.Dir(path), ".hotc-plan-"+rand.Text())
	defer os.Remove(temporary)
	if err := writeFile(temporary, os.O_CREATE|os.O_EXCL, p); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func writeFile(path string, flags int, p *plan.Plan) error {
	f, err := os.OpenFile(path, os.O_WRONLY|flags, p.Mode())
	if err != nil {
		return err
	}
	return errors.Join(p.Write(f), f.Close())
}
