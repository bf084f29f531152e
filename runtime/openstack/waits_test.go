package openstack

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/userdata"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

// A guestProject has a store with temp URLs, and servers with a console log.
type guestProject struct {
	*project

	versioning string // "listed" or "unlisted" in /info, "refused" or "ignored"
	console    int    // the status of a request for the log
	atWork     bool
}

func newGuestProject(t *testing.T) *guestProject {
	p := &guestProject{project: newProject(t), versioning: "listed", console: http.StatusOK}
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("X-Trans-Id", "tx0")
		_, below, _ := strings.Cut(r.URL.Path, "/hotc-guest-")
		_, object, _ := strings.Cut(below, "/")
		switch {
		case r.URL.Query().Has("temp_url_sig"):
			w.WriteHeader(http.StatusNotFound)
		case r.URL.Path == "/object-store/info" && p.versioning == "listed":
			cloudtest.Write(w, http.StatusOK, `{"versioned_writes": {}}`)
		case r.Header.Get("X-Versions-Location") != "" && p.versioning == "refused":
			w.WriteHeader(http.StatusPreconditionFailed)
		case r.Method == http.MethodHead && object != "" && p.atWork:
			w.Header().Set("X-Object-Meta-Job", object)
		case r.Method == http.MethodHead && object != "":
			w.WriteHeader(http.StatusNotFound)
		case strings.HasSuffix(r.URL.Path, "/action"):
			log := "cloud-init[1]: no luck with " + p.only("server")["metadata"].Get("word").Text()
			cloudtest.Write(w, p.console, fields.Wrap("output", ir.String(log)).PythonJSON())
		default:
			if r.Method == http.MethodHead && strings.HasSuffix(p.versioning, "listed") {
				w.Header().Set("X-Versions-Location", "itself")
			}
			return false
		}
		return true
	}
	return p
}

func TestAWaitExplainsItself(t *testing.T) {
	const log = "\nthe console log of \"db\" has this from cloud-init:\n  no luck with " + ir.Mask
	const silent, busy = `server "db" has not fetched its job`, `server "db" has fetched its job, and is at work on it`
	word := []string{some("word", "Heat::RandomString"), "metadata: {word: {get_attr: [word, value]}}"}
	deployment := []string{word[0], server(word[1], "user_data_format: SOFTWARE_CONFIG"),
		some("script", "Heat::SoftwareConfig", "config: x"), some("run", "Heat::SoftwareDeployment", "server: @db", "config: @script")}
	condition := []string{word[0], server(word[1], "user_data: @script"), some("handle", "Heat::WaitConditionHandle"),
		some("script", "Heat::SoftwareConfig", "config: {get_attr: [handle, curl_cli]}"), with(some("ready", "Heat::WaitCondition", "handle: @handle", "timeout: 600"), "depends_on: db")}
	for name, c := range map[string]struct {
		resources []string
		console   int
		atWork    bool
		from, to  string
	}{
		"silent":    {deployment, http.StatusOK, false, silent, log},
		"at work":   {deployment, http.StatusOK, true, busy, log},
		"no log":    {deployment, http.StatusNotImplemented, true, busy, busy},
		"condition": {condition, http.StatusOK, false, log[1:], log[1:]},
	} {
		t.Run(name, func(t *testing.T) {
			p := newGuestProject(t)
			p.console, p.atWork = c.console, c.atWork
			ctx, stop := context.WithCancelCause(p.Context())
			defer stop(nil)
			var details string
			p.request.Progress = func(e runtime.Event) {
				if e.Details != "" {
					details = e.Details
					stop(context.DeadlineExceeded)
				}
			}
			p.heard(p.backend().Apply(ctx, p.compile(c.resources)))
			if !strings.HasPrefix(details, c.from) || !strings.HasSuffix(details, c.to) {
				t.Errorf("the long wait is explained as\n%s\n%s", details, p.said)
			}
			p.expectSaid("error[timeout]")
			p.expectSaid("\n" + details + "; ")
		})
	}
	t.Run("a condition's own timeout", func(t *testing.T) {
		condition[4] = strings.Replace(condition[4], "600", "1", 1)
		newGuestProject(t).fails("0 of 1 signal came within 1s"+log, condition...)
	})
}

func TestSignalsThatWouldOverwriteEachOtherAreRefused(t *testing.T) {
	const aws = "handle: {type: AWS::CloudFormation::WaitConditionHandle}\n  ready: {type: AWS::CloudFormation::WaitCondition, properties: {Handle: {get_resource: handle}, Timeout: 9, Count: 2}}"
	pair := func(kind, count string) string {
		return some("handle", "Heat::"+kind+"Handle") + "\n  " + some("ready", "Heat::"+kind, "handle: @handle", "timeout: 9", "count: "+count)
	}
	for _, c := range []struct {
		versioning, wait, given string
		refused                 bool
	}{
		{"refused", aws, "@handle", true},
		{"ignored", aws, "@handle", true},
		{"listed", aws, "@handle", false},
		{"unlisted", aws, "@handle", false},
		{"refused", pair("SwiftSignal", "2"), "@handle", true},
		{"refused", pair("SwiftSignal", "2"), "{get_attr: [handle, endpoint]}", true},
		{"refused", pair("SwiftSignal", "2"), "{get_attr: [handle, curl_cli]}", false},
		{"refused", pair("SwiftSignal", "1"), "@handle", false},
		{"refused", pair("WaitCondition", "2"), "{get_attr: [handle, signal]}", true},
		{"refused", pair("WaitCondition", "2"), "{get_attr: [handle, curl_cli]}", false},
	} {
		p, resources := newGuestProject(t), []string{c.wait, server("user_data: " + c.given)}
		p.versioning = c.versioning
		if p.preview(resources...); strings.Contains(p.said, "error") != c.refused {
			t.Errorf("%+v: the preview says %s", c, p.said)
		}
		if c.refused {
			p.refuses("error[lost-signals]", resources...)
		}
		for name := range p.containers {
			if name != "hotc-state" {
				t.Errorf("%+v: the container %s is left", c, name)
			}
		}
	}
}

func TestEachGuestSignalsToAnObjectOfItsOwn(t *testing.T) {
	p, urls := newGuestProject(t), regexp.MustCompile(`hotc-guest-\w+/signal[^?]*\?temp_url_sig=\w+`)
	var mu sync.Mutex
	given, inner := map[string]int{}, p.before
	p.before = func(w http.ResponseWriter, r *http.Request) bool {
		data, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(data))
		body, _ := ir.ParseJSON(string(data))
		text, _ := base64.StdEncoding.DecodeString(body.Get("server", "user_data").Text())
		if parts := userdata.SplitMultipart(string(text)); len(parts) == 1 {
			text = []byte(parts[0].Text)
		}
		mu.Lock()
		for _, address := range urls.FindAllString(string(text)+body.Get("deployments").PythonJSON(), -1) {
			given[address]++
		}
		mu.Unlock()
		return inner(w, r)
	}
	p.apply("handle: {type: AWS::CloudFormation::WaitConditionHandle}", some("script", "Heat::SoftwareConfig", "config: @handle"),
		server("user_data: @script", "user_data_format: SOFTWARE_CONFIG"),
		some("run", "Heat::SoftwareDeployment", "server: @db", "config: @script", "signal_transport: NO_SIGNAL"),
		strings.Replace(server("user_data: @script", "user_data_format: RAW"), "db:", "other:", 1),
		some("encoded", "Heat::MultipartMime", "parts: [{config: {list_join: [' ', [é, @handle]]}}]"),
		strings.Replace(server("user_data: @encoded", "user_data_format: RAW"), "db:", "third:", 1),
		strings.Replace(server("user_data: @encoded", "user_data_format: RAW"), "db:", "fourth:", 1))
	if counts := slices.Sorted(maps.Values(given)); !slices.Equal(counts, []int{1, 1, 1, 2}) {
		t.Errorf("the guests were given %v", given)
	}
}
