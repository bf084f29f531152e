package cli

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// These tests keep the manual true: docs/contributing.md says what they read.

const top = "../.."

// A page is a Markdown file, parted into its code blocks and the rest.
type page struct {
	name   string // from the top of the repository
	prose  string
	blocks []codeBlock
}

type codeBlock struct{ language, text string }

var (
	fenced   = regexp.MustCompile("(?ms)^ *```(\\w*)[^\n]*\n(.*?)^ *```$")
	indented = regexp.MustCompile(`(?m)(?:^    .*\n)+`)
)

func readPage(t *testing.T, name string) page {
	t.Helper()
	p, text := page{name: name}, readText(t, filepath.Join(top, name))
	for _, block := range fenced.FindAllStringSubmatch(text, -1) {
		p.blocks = append(p.blocks, codeBlock{block[1], block[2]})
	}
	p.prose = fenced.ReplaceAllString(text, "")
	for _, block := range indented.FindAllString(p.prose, -1) {
		p.blocks = append(p.blocks, codeBlock{"sh", block})
	}
	return p
}

func eachPage(t *testing.T, test func(*testing.T, page)) {
	t.Helper()
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "docs/*.md", "examples/README.md", "testdata/*/README.md"} {
		names, _ := fs.Glob(os.DirFS(top), pattern)
		if len(names) == 0 {
			t.Fatalf("there is no %s", pattern)
		}
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t, readPage(t, name))
			})
		}
	}
}

// runHotc runs the hotc of TestMain with no cloud at hand, and returns both its streams.
func runHotc(t *testing.T, dir string, args ...string) (output string, status int) {
	t.Helper()
	cmd := exec.Command("hotc", args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "OS_") || strings.HasPrefix(v, "HOTC_") })
	text, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		t.Fatal(err)
	}
	return string(text), cmd.ProcessState.ExitCode()
}

var hotcCommand = regexp.MustCompile(`^\s*(?:hotc|bin/hotc|go run \./cmd/hotc) (.*)`)

// A reader follows a page from top to bottom, in a folder with a copy of the examples.
type reader struct {
	*testing.T

	dir    string
	status int // of the last command
}

func TestCommandsInTheManual(t *testing.T) {
	eachPage(t, func(t *testing.T, p page) {
		r := reader{T: t, dir: t.TempDir()}
		if err := os.CopyFS(filepath.Join(r.dir, "examples"), os.DirFS(top+"/examples")); err != nil {
			t.Fatal(err)
		}
		for _, block := range p.blocks {
			switch block.language {
			case "console":
				r.session(block.text)
			case "sh":
				r.script(block.text)
			}
		}
	})
}

// session runs each line that starts with "$ ", and compares the lines after it
// with the output. There, … stands for any text.
func (r *reader) session(text string) {
	for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
		line, want, _ := strings.Cut(step, "\n")
		got := strings.TrimRight(r.run(line), "\n")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimRight(want, "\n")), "…", ".*")
		if !regexp.MustCompile(`(?s)\A` + pattern + `\z`).MatchString(got) {
			r.Errorf("$ %s\ngives:\n%s\nand the page says:\n%s", line, got, want)
		}
	}
}

func (r *reader) run(line string) (output string) {
	switch words := fields(line); {
	case hotcCommand.MatchString(line):
		output, r.status = runHotc(r.T, r.dir, fields(hotcCommand.FindStringSubmatch(line)[1])...)
	case words[0] == "cd":
		r.dir = filepath.Join(r.dir, words[1])
	case words[0] == "cat":
		output = readText(r.T, filepath.Join(r.dir, words[1]))
	case line == "echo $?":
		output = strconv.Itoa(r.status)
	default:
		r.Fatalf("this test cannot run %q: put it in a block of the language sh", line)
	}
	return output
}

// script parses each of hotc's lines. If one is about an example and the simulator, it runs them all.
func (r *reader) script(text string) {
	runs := strings.Contains(text, "examples/") && strings.Contains(text, "--backend sim")
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		match := hotcCommand.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		if _, err := parse(fields(match[1])); err != nil {
			r.Errorf("%s: %v", strings.TrimSpace(line), err)
		} else if runs {
			if output := r.run(line); r.status != 0 {
				r.Errorf("%s exits %d:\n%s", strings.TrimSpace(line), r.status, output)
			}
		}
	}
}

var (
	codeSpan = regexp.MustCompile("`[^`]+`")
	link     = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.*)`)
	notSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the names that GitHub gives a page's headings.
func (p page) anchors() (names []string) {
	for _, h := range heading.FindAllStringSubmatch(p.prose, -1) {
		names = append(names, strings.ReplaceAll(notSlug.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return names
}

func TestLinksInTheManual(t *testing.T) {
	eachPage(t, func(t *testing.T, p page) {
		anchors := map[string][]string{}
		for _, l := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, "code"), -1) {
			if strings.Contains(l[1], "://") {
				continue
			}
			name, anchor, _ := strings.Cut(l[1], "#")
			target := p.name
			if name != "" {
				target = filepath.Join(filepath.Dir(p.name), name)
			}
			if _, err := os.Stat(filepath.Join(top, target)); err != nil {
				t.Errorf("%s leads nowhere", l[1])
				continue
			}
			if anchor != "" && anchors[target] == nil {
				anchors[target] = readPage(t, target).anchors()
			}
			if anchor != "" && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s leads to no heading", l[1])
			}
		}
	})
}

func TestTheManualIsWhole(t *testing.T) {
	_, table, _ := strings.Cut(readText(t, top+"/README.md"), "\n## Manual\n")
	names, _ := fs.Glob(os.DirFS(top), "docs/*.md")
	for _, name := range names {
		if n := strings.Count(table, "("+name+")"); n != 1 {
			t.Errorf("the README's table has %s %d times", name, n)
		}
	}
	reference := readText(t, top+"/docs/cli.md")
	for _, line := range commandSurface() {
		words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '=' })
		name := words[len(words)-1]
		if i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "--") }); i >= 0 {
			name = words[i]
		}
		if !strings.Contains(reference, name) {
			t.Errorf("docs/cli.md does not have %s, of %s", name, line)
		}
	}
}
