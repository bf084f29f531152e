package software

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/provider"
)

func standardOutputs() []string {
	return []string{"deploy_stdout", "deploy_stderr", "deploy_status_code"}
}

// accept makes attributes of a server's answer, or says why it is a failure. As
// in Heat, an output that the answer lacks keeps its earlier value.
func accept(r *provider.Resource, job Job, signal Signal) error {
	answer, err := signal.object()
	if err != nil {
		return fmt.Errorf("the answer to the %s action cannot be read: %w", job.Action, err)
	}
	var reasons []string
	attributes := r.Attributes
	if code := answer.Get("deploy_status_code"); code.Truthy() && code.PythonText() != "0" {
		reasons = append(reasons, "exited with code "+tail(code.PythonText()))
	}
	for _, output := range job.Outputs() {
		name := output.Get("name").Text()
		value, sent := answer.Lookup(name)
		if sent {
			attributes = attributes.With(name, guard(value))
		}
		if sent && output.Get("error_output").Bool() {
			reasons = append(reasons, fmt.Sprintf("set the error output %s: %s", name, tail(value.PythonText())))
		}
	}
	for _, name := range standardOutputs() {
		attributes = attributes.With(name, guard(answer.Get(name)))
	}
	if len(reasons) == 0 {
		r.Attributes = attributes
		return nil
	}
	message := fmt.Sprintf("the %s action %s", job.Action, strings.Join(reasons, " and "))
	for _, stream := range []string{"stderr", "stdout"} { // some tools complain on stdout
		if end := tail(answer.Get("deploy_" + stream).Text()); end != "" {
			if job.Action == "DELETE" {
				end = maskWords(end, ir.List(job.config.Value, r.Properties))
			}
			return fmt.Errorf("%s\nits %s ends with:\n%s", message, stream, end)
		}
	}
	return errors.New(message)
}

var signature = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`temp_url_sig=[\w%:-]+`) })

// guard marks as secret the texts that repeat a signed URL, as a traced script's do.
func guard(v ir.Value) ir.Value {
	return v.MapChildren(guard).SecretIf(signature().MatchString(v.Text()))
}

// tail returns the end of a guest's output, without signatures. It cuts only
// between words, since half a secret would not be recognised and masked.
func tail(output string) string {
	const mostLines, mostBytes = 10, 2000
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(output, "\r\n", "\n")), "\n")
	lines = lines[max(0, len(lines)-mostLines):]
	end := strings.Join(lines, "\n")
	for len(end) > mostBytes && len(lines) > 1 {
		lines = lines[1:]
		end = strings.Join(lines, "\n")
	}
	if len(end) > mostBytes {
		_, end, _ = strings.Cut(end[len(end)-mostBytes:], " ")
		end = "... " + end
	}
	return signature().ReplaceAllLiteralString(end, "temp_url_sig="+ir.Mask)
}

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s"'=:@,;()]{4,}`) })

// maskWords hides each word that some secret text in v has too. A deletion runs
// with no template, so nothing says which part of such a text is the secret.
func maskWords(output string, v ir.Value) string {
	var has func(v ir.Value, word string) bool
	has = func(v ir.Value, word string) bool {
		return v.IsSecret() && (strings.Contains(v.Text(), word) ||
			slices.ContainsFunc(v.Items(), func(item ir.Value) bool { return has(item, word) }) ||
			slices.ContainsFunc(v.Entries(), func(e ir.Entry) bool { return has(e.Value, word) }))
	}
	return word().ReplaceAllStringFunc(output, func(word string) string {
		if has(v, strings.TrimRight(word, ".")) {
			return ir.Mask
		}
		return word
	})
}
