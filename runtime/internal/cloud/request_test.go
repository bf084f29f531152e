package cloud_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
)

func TestRetries(t *testing.T) {
	const dropped = 0
	for _, test := range []struct {
		name, method string
		statuses     []int
		requests     int
		ok, unsure   bool
	}{
		{"a read is repeated", http.MethodGet, []int{503, 500, 502, 200}, 4, true, false},
		{"a put is repeated after a lost reply", http.MethodPut, []int{dropped, 200}, 2, true, false},
		{"a create is repeated after a rate limit", http.MethodPost, []int{429, 498, 201}, 3, true, false},
		{"a create is not repeated after a gateway's error", http.MethodPost, []int{504, 201}, 1, false, true},
		{"a create is not repeated after a lost reply", http.MethodPost, []int{dropped, 201}, 1, false, true},
		{"a refusal is final", http.MethodGet, []int{400, 200}, 1, false, false},
		{"retries end", http.MethodGet, slices.Repeat([]int{500}, 20), 7, false, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			s, c := cloudtest.Start(t)
			sent := 0
			s.HandleFunc("/network/v2.0/ports", func(w http.ResponseWriter, r *http.Request) {
				if cloudtest.Body(r).Get("a").Int() != 1 {
					t.Error("the request lost its body")
				}
				if sent++; test.statuses[sent-1] == dropped {
					panic(http.ErrAbortHandler)
				}
				cloudtest.Write(w, test.statuses[sent-1], `{}`)
			})
			_, err := c.Service(cloud.Network).Do(s.Context(), cloud.Request{Method: test.method, Path: "/ports", Data: []byte(`{"a": 1}`)})
			seen := s.Seen()
			if len(seen.Requests) != test.requests || (err == nil) != test.ok || cloud.Uncertain(err) != test.unsure || !slices.IsSorted(seen.Pauses) {
				t.Errorf("%d requests, pauses %v, error %v, uncertain %t", len(seen.Requests), seen.Pauses, err, cloud.Uncertain(err))
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	for header, want := range map[string]time.Duration{"30": 30 * time.Second, "86400": 2 * time.Minute, "Fri, 01 Jan 2100 00:00:00 GMT": 2 * time.Minute} {
		s, c := cloudtest.Start(t)
		s.HandleFunc("/network/v2.0/ports", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", header)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		_, err := c.Service(cloud.Network).Get(s.Context(), "/ports")
		if pauses := s.Seen().Pauses; !cloud.HasStatus(err, http.StatusTooManyRequests) || pauses[0] != want {
			t.Errorf("Retry-After %s: pauses %v, error %v", header, pauses, err)
		}
	}
}

func TestTimeout(t *testing.T) {
	s, _ := cloudtest.Start(t)
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer silent.Close()
	settings := s.Settings()
	settings["api_timeout"], settings["network_endpoint_override"] = "0.3", silent.URL
	c, err := cloud.Open(s.Context(), settings)
	if err == nil {
		_, err = c.Service(cloud.Network).Post(s.Context(), "/ports", ir.Null())
	}
	if !cloud.Uncertain(err) || !strings.Contains(err.Error(), "no answer from Neutron") {
		t.Errorf("error %v", err)
	}
}

func TestEnsure(t *testing.T) {
	for _, test := range []struct {
		name           string
		statuses       []int
		landsAt, posts int // the search that first finds it
		want           string
	}{
		{"the lost request had landed", []int{502}, 1, 1, "found"},
		{"it had not", []int{502, 201}, 9, 2, "made"},
		{"it landed just before the repeat", []int{502, 409}, 2, 2, "found"},
		{"a refusal is not searched for", []int{409}, 1, 1, ""},
		{"it never works", []int{500, 500, 500, 500}, 9, 4, ""},
	} {
		s, c := cloudtest.Start(t)
		posts, searches := 0, 0
		s.HandleFunc("POST /network/v2.0/ports", func(w http.ResponseWriter, _ *http.Request) {
			posts++
			cloudtest.Write(w, test.statuses[posts-1], `"made"`)
		})
		got, err := cloud.Ensure(s.Context(), func() (ir.Value, error) {
			return c.Service(cloud.Network).Post(s.Context(), "/ports", ir.Map())
		}, func() (ir.Value, error) {
			if searches++; searches < test.landsAt {
				return ir.Null(), nil
			}
			return ir.String("found"), nil
		})
		if got.Text() != test.want || len(s.Seen().Requests) != test.posts || (err != nil) != (test.want == "") {
			t.Errorf("%s: got %v, %v after %v", test.name, got, err, s.Seen().Requests)
		}
	}
}

func TestPollBacksOff(t *testing.T) {
	s, _ := cloudtest.Start(t)
	checks := 0
	err := cloud.Poll(s.Context(), func() (bool, error) { checks++; return checks == 30, nil })
	if p := s.Seen().Pauses; err != nil || len(p) != 29 || p[0] > time.Second/4 || p[28] != 5*time.Second || !slices.IsSorted(p) {
		t.Errorf("pauses %v, error %v", p, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := cloud.Poll(ctx, func() (bool, error) { cancel(); return false, nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
}

func TestErrors(t *testing.T) {
	for body, want := range map[string]string{
		`{"badRequest": {"code": 400, "message": "No such flavor."}}`:                         "No such flavor.",
		`{"NeutronError": {"type": "Full", "message": "No more\naddresses."}}`:                "No more addresses.",
		`{"message": "Wrong format.<br /><br />\n", "code": "400 Bad Request"}`:               "Wrong format.",
		`<html><head><title>x</title></head><body><h1>Bad</h1><p>a &amp; b</p></body></html>`: "Bad a & b",
		"plain \x1b[31mtext": "plain [31mtext",
		``:                   "the reply gives no reason",
		`{"e": {"message": "Value: two\nlines, 'two\\nlines', open-sesame and token-1."}}`: "Value: ******, '******', ****** and ******.",
	} {
		s, c := cloudtest.Start(t)
		s.HandleFunc("/network/v2.0/ports", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-OpenStack-Request-ID", "req-7")
			cloudtest.Write(w, http.StatusBadRequest, body)
		})
		_, err := c.Service(cloud.Network).Post(s.Context(), "/ports?name=private", ir.List(ir.String("two\nlines").Secret()))
		if want := "Neutron: " + want + " (HTTP 400 for POST /ports, request id req-7)"; err == nil || err.Error() != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}

func TestTokenDoesNotFollowARedirect(t *testing.T) {
	s, c := cloudtest.Start(t)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other host was called") }))
	defer other.Close()
	s.Handle("/network/v2.0/ports", http.RedirectHandler(other.URL, http.StatusFound))
	if _, err := c.Service(cloud.Network).Get(s.Context(), "/ports"); err == nil || len(s.Seen().Requests) != 1 {
		t.Errorf("error %v after %v", err, s.Seen().Requests)
	}
}

func TestARedirectDoesNotTurnADeleteIntoARead(t *testing.T) {
	s, c := cloudtest.Start(t)
	s.Handle("/network/v2.0/ports/1", http.RedirectHandler("/moved", http.StatusMovedPermanently))
	s.Reply("/moved", http.StatusOK, `{"port": {}}`)
	if err := c.Service(cloud.Network).Delete(s.Context(), "/ports/1"); err == nil {
		t.Errorf("it seemed to succeed, after %v", s.Seen().Requests)
	}
}

func TestAProxysPageDoesNotMeanGone(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusNotFound} {
		s, c := cloudtest.Start(t)
		s.HandleFunc("/network/v2.0/ports/1", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Del("X-Openstack-Request-Id")
			http.Error(w, "back soon", status)
		})
		api := c.Service(cloud.Network)
		if _, err := api.Show(s.Context(), "/ports/1", "port"); err == nil {
			t.Errorf("a page with the status %d was taken for a deletion", status)
		}
		if port, err := api.Show(s.Context(), "/ports/2", "port"); err != nil || !port.IsNull() {
			t.Errorf("the service's own 404 gave %v, %v", port, err)
		}
	}
}

func TestOnlyAServicesOwn404MeansAbsent(t *testing.T) {
	const plain, gateway = "default backend - 404", `{"message": "no Route matched with those values"}`
	for _, test := range []struct {
		kind         cloud.Kind
		header, body string
		own          bool
	}{
		{cloud.ObjectStore, "", plain, false},
		{cloud.ObjectStore, "X-Request-Id", gateway, false},
		{cloud.ObjectStore, "X-Trans-Id", "", true},
		{cloud.ObjectStore, "", "NoSuchKey", true},
		{cloud.Orchestration, "", plain, false},
		{cloud.Orchestration, "", gateway, false},
		{cloud.Orchestration, "X-Openstack-Request-Id", "{}", true},
		{cloud.Compute, "", gateway, false},
		{cloud.Compute, "", `{"itemNotFound": {"code": 404}}`, true},
		{cloud.BlockStorage, "", gateway, false},
		{cloud.Image, "", plain, false},
		{cloud.Network, "", `{"NeutronError": {"type": "PortNotFound"}}`, true},
	} {
		s := cloudtest.New(t)
		s.Listed = append(s.Listed, "orchestration/v1/p1")
		c := s.Open()
		s.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
			clear(w.Header())
			if test.header != "" {
				w.Header().Set(test.header, "1")
			}
			cloudtest.Write(w, http.StatusNotFound, test.body)
		})
		for _, method := range []string{http.MethodGet, http.MethodDelete, http.MethodHead} {
			_, err := c.Service(test.kind).Do(s.Context(), cloud.Request{Method: method, Path: "/things/1"})
			own := test.own && (method != http.MethodHead || test.header != "") // a HEAD has no body
			if err == nil || cloud.HasStatus(err, http.StatusNotFound) != own {
				t.Errorf("%s, %+v: %v", method, test, err)
			}
		}
	}
}

func TestAnImagesNameMayHaveAColon(t *testing.T) {
	s, c := cloudtest.Start(t)
	s.Reply("/image/v2/images", http.StatusOK, `{"images": []}`)
	_, err := c.Service(cloud.Image).Named(s.Context(), "/images", "images", "ubuntu:24.04")
	if asked := s.Seen().Requests; err != nil || asked[0] != "GET /image/v2/images?name=eq%3Aubuntu%3A24.04" {
		t.Errorf("asked %q (%v)", asked, err)
	}
}

func TestANameIsLookedUpAgainInEachRun(t *testing.T) {
	_, c := cloudtest.Start(t)
	calls := int64(0)
	count := func() (ir.Value, error) { calls++; return ir.Int(calls), nil }
	for _, run := range []*cloud.Cloud{c, c, c.ForRun()} {
		_, _ = run.RememberForRun("image", count)
	}
	if calls != 2 {
		t.Errorf("%d look-ups in two runs", calls)
	}
}

func TestPaging(t *testing.T) {
	for link, want := range map[string]string{
		`"items_links": [{"rel": "previous", "href": "?marker=0"}, {"rel": "next", "href": "http://behind.invalid/items?name=a+b&marker=2"}]`: "[1, 2, 3]",
		`"next": "/v2/items?name=a+b&marker=2"`: "[1, 2, 3]",
		`"next": null`:                          "[1, 2]",
		`"next": "/v2/items?name=a+b"`:          "go round in a circle",
	} {
		s, c := cloudtest.Start(t)
		s.HandleFunc("/image/v2/items", func(w http.ResponseWriter, r *http.Request) {
			pages := map[string]string{"name=a+b": `{"items": [1, 2], ` + link + `}`, "marker=2&name=a+b": `{"items": [3]}`}
			cloudtest.Write(w, http.StatusOK, pages[r.URL.RawQuery])
		})
		items, err := c.Service(cloud.Image).List(s.Context(), "/items", "items", "name", "a b")
		if got := fmt.Sprint(ir.List(items...).PythonJSON(), err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", link, got)
		}
	}
}

func TestMicroversions(t *testing.T) {
	s, c := cloudtest.Start(t)
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		cloudtest.Write(w, http.StatusOK, strconv.Quote(r.Header.Get("X-OpenStack-Nova-API-Version")+r.Header.Get("OpenStack-API-Version")))
	})
	for _, test := range []struct {
		kind  cloud.Kind
		limit cloud.Version
		want  string
	}{{cloud.Compute, 0, "2.93"}, {cloud.Compute, 10, "2.10"}, {cloud.BlockStorage, 0, "volume 3.60"}, {cloud.BlockStorage, 65, "volume 3.60"}, {cloud.Network, 0, ""}} {
		reply, err := c.Service(test.kind).Do(s.Context(), cloud.Request{Method: http.MethodGet, Path: "/x", Version: test.limit})
		if err != nil || reply.Body.Text() != test.want {
			t.Errorf("%+v: got %v, %v", test, reply.Body, err)
		}
	}
}

func TestPathKeepsTextLiteral(t *testing.T) {
	if got := cloud.Path("a b", "..", "c/d?e", "é"); got != "/a%20b/%2E%2E/c%2Fd%3Fe/%C3%A9" {
		t.Error(got)
	}
}
