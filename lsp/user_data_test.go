package lsp

import (
	"path/filepath"
	"testing"

	"go.lsp.dev/protocol"
)

func TestFindingsInAFileThatGetFileReads(t *testing.T) {
	e := start(t, `
-- main.yaml --
heat_template_version: rocky
resources:
  config:
    type: OS::Heat::SoftwareConfig
    properties:
      config: {str_replace: {template: {get_file: boot.sh}, params: {NAME: a-longer-name}}}
-- boot.sh --
#!/bin/sh
echo NAME 😀; fi
`)
	e.open("main.yaml")
	e.expect("boot.sh", "shell-syntax(fi)")

	write(t, filepath.Join(e.dir, "boot.sh"), "#!/bin/sh\r\necho NAME 😀; done\r\n")
	e.tell("workspace/didChangeWatchedFiles", protocol.DidChangeWatchedFilesParams{})
	e.expect("boot.sh", "shell-syntax(done)")

	// Unsaved edits count, even once the template is closed.
	e.open("boot.sh")
	e.close("main.yaml")
	e.replace("boot.sh", "done", "date")
	e.expect("boot.sh", "")
	e.replace("boot.sh", "date", "esac")
	e.expect("boot.sh", "shell-syntax(esac)")

	e.open("main.yaml")
	e.replace("main.yaml", "}}}", "}}} # hotc:ignore shell-syntax")
	e.expect("boot.sh", "")
}
