package cloudinit

import (
	"strconv"
	"strings"

	"github.com/hotc-project/hotc/ir"
)

// checkFiles compares the files of write_files with each other, and with the commands that run them.
func checkFiles(config ir.Value) (faults []Fault) {
	written := map[string]ir.Value{}
	for i, file := range config.Get("write_files").Items() {
		path, appends := file.Get("path").Text(), file.Get("append")
		f := Fault{Path: []string{"write_files", strconv.Itoa(i), "path"}}
		switch earlier, twice := written[path]; {
		case path == "" || appends.IsHole() || appends.Truthy():
			continue
		case path[0] == '~' || strings.HasPrefix(path, "$HOME"):
			f.Message, f.Effect, f.Help = "cloud-init expands nothing in a file's path", "it makes a folder of that very name in /", "write the whole path"
			faults = append(faults, f)
		case twice && earlier.Get("content").IsKnown() && !ir.Equal(earlier.Get("content"), file.Get("content")):
			f.Message, f.Effect, f.Help = "an earlier item writes the same file", "what that one writes is lost", "give it another path, or add append: true"
			faults = append(faults, f)
		}
		written[path] = file
	}
	for _, key := range []string{"bootcmd", "runcmd"} {
		mayBeChanged := false // by an earlier command
		for i, command := range config.Get(key).Items() {
			words := wordsOf(command)
			f := Fault{Path: []string{key, strconv.Itoa(i)}}
			if len(words) > 1 && key == "bootcmd" && (words[0] == "sh" || words[0] == "bash") {
				words = words[1:]
			}
			switch file, isWritten := written[strings.Join(words[:min(1, len(words))], "")]; {
			case !isWritten:
			case key == "bootcmd":
				f.Message, f.Effect, f.Help = "bootcmd runs before write_files has written this file", "the command is not found at the first boot", "move it to runcmd"
				faults = append(faults, f)
			case !mayBeChanged && lacksExecuteBit(file.Get("permissions")):
				f.Message, f.Effect, f.Help = "write_files does not make this file executable", "the command is refused", "give the file permissions: '0755'"
				faults = append(faults, f)
			}
			mayBeChanged = mayBeChanged || !command.IsKnown() || strings.Contains(strings.Join(words, " "), "chmod")
		}
	}
	return faults
}

func wordsOf(command ir.Value) []string {
	words := strings.Fields(command.Text())
	for _, item := range command.Items() {
		words = append(words, item.Text())
	}
	return words
}

func lacksExecuteBit(permissions ir.Value) bool {
	const anyone = 0o111
	mode, err := strconv.ParseUint(permissions.Text(), 8, 32)
	return permissions.IsNull() || err == nil && mode&anyone == 0
}
