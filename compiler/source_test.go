//go:build unix

package compiler_test

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/hotc-project/hotc/compiler"
)

func TestDiskRefusesWhatIsNoOrdinaryFile(t *testing.T) {
	t.Chdir(t.TempDir())
	template := "heat_template_version: pike\ndescription: [get_file: fifo, get_file: folder, get_file: large, get_file: link, get_file: smlal]"
	if err := errors.Join(
		os.WriteFile("main.yaml", []byte(template), 0o600), syscall.Mkfifo("fifo", 0o600), os.Mkdir("folder", 0o700),
		os.WriteFile("large", nil, 0o600), os.Truncate("large", 1<<30),
		os.WriteFile("small", []byte("text"), 0o600), os.Symlink("small", "link"),
	); err != nil {
		t.Fatal(err)
	}
	program, findings := compiler.New(compiler.Disk()).Compile(compiler.Inputs{Template: "main.yaml"})
	var got []string
	for _, d := range findings {
		got = append(got, d.Message+d.Help)
	}
	equal(t, "findings", strings.Join(got, "\n"), `cannot read "fifo": it is not a regular file
cannot read "folder": it is a folder
cannot read "large": it is larger than 64 MiB
there is no file "smlal"did you mean "small"?`)
	equal(t, "the linked file", program.Data[program.Root.Links["link"]], "text")
}
