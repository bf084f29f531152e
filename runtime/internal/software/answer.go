package software

import (
	"errors"
	"fmt"
	"index/suffixarray"
	"regexp"
	"strings"
	"sync"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/secret"
	"github.com/hotc-project/hotc/runtime/provider"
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
	var outputs []ir.Entry
	if code := answer.Get("deploy_status_code"); code.Truthy() && code.PythonText() != "0" {
		reasons = append(reasons, "exited with code "+tail(r, code.PythonText()))
	}
	for _, output := range job.Outputs() {
		name := output.Get("name").Text()
		value, sent := answer.Lookup(name)
		if sent {
			outputs = append(outputs, ir.Entry{Key: name, Value: guard(value)})
		}
		if sent && output.Get("error_output").Bool() {
			reasons = append(reasons, fmt.Sprintf("set the error output %s: %s", name, tail(r, value.PythonText())))
		}
	}
	for _, name := range standardOutputs() {
		outputs = append(outputs, ir.Entry{Key: name, Value: guard(answer.Get(name))})
	}
	attributes := r.Attributes.WithAll(outputs)
	if len(reasons) == 0 {
		r.Attributes = attributes
		return nil
	}
	message := fmt.Sprintf("the %s action %s", job.Action, strings.Join(reasons, " and "))
	for _, stream := range []string{"stderr", "stdout"} { // some tools complain on stdout
		output := answer.Get("deploy_" + stream).Text()
		if job.Action == "DELETE" {
			output = maskWords(r.Mask(output), secret.In(job.config.Value, r.Properties))
		}
		if end := tail(r, output); end != "" {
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

// tail returns the end of a guest's output. It masks first, since the end of a secret
// would not be recognised.
func tail(r *provider.Resource, output string) string {
	output = secret.MaskSigned(r.Mask(output))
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
	return end
}

var word = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\s"'=:@,;()]{4,}`) })

// maskWords hides each word that one of the secret texts has too. A deletion runs
// with no template, so nothing says which part of such a text is the secret.
func maskWords(output string, secrets secret.Set) string {
	all := strings.Join(secrets, "\n")
	parts := suffixarray.New([]byte(all))
	output = word().ReplaceAllStringFunc(output, func(word string) string {
		if len(parts.Lookup([]byte(strings.TrimRight(word, ".")), 1)) > 0 {
			return ir.Mask
		}
		return word
	})
	return secret.Set(word().FindAllString(all, -1)).Mask(output) // also where they are encoded
}
