package mutants

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Verdict is what became of a stack on the cloud.
type Verdict string

// The verdicts.
const (
	Deployed Verdict = "deployed"
	Failed   Verdict = "failed"
	Refused  Verdict = "refused" // by Heat's own validation, before anything was made
)

// A Trial is a stack that has been applied. Its file is the template, with the rest in comments at the top.
type Trial struct {
	Path          string
	Service, Base string
	Change        string
	Verdict       Verdict
	Reason        string
	Template      string
}

// Path returns where a stack's trial is kept.
func (s Stack) Path(folder string) string {
	return filepath.Join(folder, s.Service, s.Base+"-"+s.ID+".yaml")
}

// Save writes the trial of a stack below a folder.
func Save(folder string, s Stack, verdict Verdict, reason string) error {
	path := s.Path(folder)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	text := fmt.Sprintf("# base: %s\n# change: %s\n# verdict: %s\n# reason: %s\n%s", s.Base, s.Change, verdict, shorten(reason), s.Template)
	return os.WriteFile(path, []byte(text), 0o600)
}

// shorten makes one line of a reason. A long one quotes a long value, and has its point at either end.
func shorten(reason string) string {
	const end = 350
	line := []rune(strings.Join(strings.Fields(reason), " "))
	if len(line) > 2*end {
		return string(line[:end]) + "…" + string(line[len(line)-end:])
	}
	return string(line)
}

// Load reads the trials below a folder: those of one service, or with "*" all.
func Load(folder, service string) (trials []Trial, err error) {
	paths, err := filepath.Glob(filepath.Join(folder, service, "*.yaml"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		notes := map[string]string{}
		for line := range strings.Lines(string(text)) {
			note, isComment := strings.CutPrefix(line, "# ")
			if !isComment {
				break
			}
			key, value, _ := strings.Cut(note, ":")
			notes[key] = strings.TrimSpace(value)
		}
		if notes["verdict"] == "" {
			return nil, fmt.Errorf("%s has no verdict", path)
		}
		trials = append(trials, Trial{
			path, filepath.Base(filepath.Dir(path)), notes["base"], notes["change"], Verdict(notes["verdict"]), notes["reason"], string(text),
		})
	}
	return trials, nil
}
