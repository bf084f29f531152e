package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hotc-project/hotc/cmd/cli/internal/report"
)

const mistakesFolder = top + "/testdata/mistakes"

// A mistake is a faulty input with its corrected twin: see testdata/mistakes/README.md.
type mistake struct {
	header        map[string]string
	faulty, fixed map[string]string
}

func parseMistake(text string) mistake {
	m, archive := mistake{map[string]string{}, map[string]string{}, map[string]string{}}, txtar.Parse([]byte(text))
	for line := range strings.Lines(string(archive.Comment)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		m.header[key] = value
	}
	for _, file := range archive.Files {
		if name, isTwin := strings.CutPrefix(file.Name, "fixed/"); isTwin {
			m.fixed[name] = string(file.Data)
		} else {
			m.faulty[name] = string(file.Data)
		}
	}
	return m
}

func TestMistakes(t *testing.T) {
	for _, set := range []struct{ folder, title string }{
		{"", "Mistakes that are found"},
		{"cloud/", "Mistakes that are found, of those that only a service or a guest meets"},
	} {
		names, _ := filepath.Glob(mistakesFolder + "/" + set.folder + "*.txtar")
		if len(names) == 0 {
			t.Fatalf("there are no mistakes in %s/%s", mistakesFolder, set.folder)
		}
		var s score
		for _, name := range names {
			s.add(t, set.folder+strings.TrimSuffix(filepath.Base(name), ".txtar"), parseMistake(readText(t, name)).judge)
		}
		s.print(set.title)
	}
}

func (m mistake) judge(t *testing.T) error {
	found, err1 := m.build(t, m.faulty)
	inTwin, err2 := m.build(t, m.fixed)
	switch want := m.header["want"]; {
	case err1 != nil || err2 != nil:
		return errors.Join(err1, err2)
	case !slices.ContainsFunc(found, m.isPointedAtBy):
		return fmt.Errorf("want %s at %s, got %+v", want, m.header["at"], found)
	case want != "error" && slices.ContainsFunc(found, isError):
		return fmt.Errorf("want no more than a %s, got %+v", want, found)
	case len(inTwin) > 0:
		return fmt.Errorf("the twin is not clean: %+v", inTwin)
	}
	return nil
}

// build returns the errors and the warnings.
func (m mistake) build(t *testing.T, files map[string]string) ([]report.Diagnostic, error) {
	got := runAmong(t, files, append([]string{"build", "--format", "json"}, fields(m.header["args"])...)...)
	var printed buildJSON
	if err := json.Unmarshal([]byte(got.stdout), &printed); err != nil {
		return nil, fmt.Errorf("exit status %d: %w\n%s", got.status, err, got.stderr)
	}
	want := 0
	if slices.ContainsFunc(printed.Diagnostics, isError) {
		want = exitFailed
	}
	if got.status != want {
		return nil, fmt.Errorf("exit status %d with %+v\n%s", got.status, printed.Diagnostics, got.stderr)
	}
	return slices.DeleteFunc(printed.Diagnostics, func(d report.Diagnostic) bool { return d.Severity == "info" }), nil
}

func isError(d report.Diagnostic) bool { return d.Severity == "error" }

func (m mistake) isPointedAtBy(d report.Diagnostic) bool {
	return d.Severity == m.header["want"] && slices.ContainsFunc(append([]report.Place{d.Place}, d.Related...), func(p report.Place) bool {
		return slices.Contains(strings.Fields(m.header["at"]), fmt.Sprintf("%s:%d", filepath.ToSlash(p.File), p.Range.Start.Line))
	})
}

func TestDoctoredMistakesFail(t *testing.T) {
	for _, c := range []struct {
		name, says string
		doctor     func(mistake)
	}{
		{"cycle-own-address", "want error at main.yaml:1,", func(m mistake) { m.header["at"] = "main.yaml:1" }},
		{"cycle-own-address", "want warning at", func(m mistake) { m.header["want"] = "warning" }},
		{"cycle-own-address", "want error at", func(m mistake) { m.faulty["main.yaml"] = m.fixed["main.yaml"] }},
		{"cycle-own-address", "exit status 2", func(m mistake) { m.header["args"] = "--no-such-flag" }},
		{"password-not-hidden", "want error at", func(m mistake) { m.header["want"] = "error" }},
		{"password-not-hidden", "want no more than", func(m mistake) { m.faulty["main.yaml"] += "no_such_section: 1\n" }},
		{"password-not-hidden", "the twin is not clean", func(m mistake) { m.fixed["main.yaml"] = m.faulty["main.yaml"] }},
	} {
		t.Run(c.says, func(t *testing.T) {
			m := parseMistake(readText(t, mistakesFolder+"/"+c.name+".txtar"))
			c.doctor(m)
			if err := m.judge(t); err == nil || !strings.Contains(err.Error(), c.says) {
				t.Errorf("%s gives %v", c.name, err)
			}
		})
	}
}
