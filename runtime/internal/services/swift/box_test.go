package swift

import (
	"context"
	"crypto/hmac"
	"crypto/sha1"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/provider"
)

type unsaved struct{ provider.Host }

func (unsaved) Save(context.Context) error { return nil }

// serveAccountKeys acts as an older Ceph does: it takes only SHA-1, with a key of
// the account, over the path from /v1 on. With enabled false it takes nothing.
func serveAccountKeys(t *testing.T, account http.Header, enabled bool) (*cloudtest.Server, *cloud.Cloud) {
	t.Helper()
	const root, keyHeader = "/object-store/v1/AUTH_p1", "X-Account-Meta-Temp-Url-Key"
	s := cloudtest.New(t)
	s.Reply("PUT "+root+"/{container}", http.StatusCreated, "")
	s.HandleFunc(root, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			account.Set(keyHeader, r.Header.Get(keyHeader))
		}
		for name := range account {
			w.Header().Set(name, account.Get(name))
		}
	})
	withToken := s.Config.Handler
	s.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if !query.Has("temp_url_sig") {
			withToken.ServeHTTP(w, r)
			return
		}
		status := http.StatusUnauthorized
		for name := range account {
			mac := hmac.New(sha1.New, []byte(account.Get(name)))
			fmt.Fprintf(mac, "GET\n%s\n%s", query.Get("temp_url_expires"), strings.TrimPrefix(r.URL.Path, "/object-store"))
			if enabled && r.Header.Get("X-Auth-Token") == "" && query.Get("temp_url_sig") == fmt.Sprintf("%x", mac.Sum(nil)) {
				status = http.StatusNotFound
			}
		}
		w.Header().Set("X-Trans-Id", "tx0")
		w.WriteHeader(status)
	})
	s.Start()
	c, err := cloud.Open(s.Context(), s.Settings())
	if err != nil {
		t.Fatal(err)
	}
	return s, c
}

func TestAnAccountKeyIsSetOnlyWhereThereIsNone(t *testing.T) {
	for _, existing := range []string{"", "X-Account-Meta-Temp-Url-Key", "X-Account-Meta-Temp-Url-Key-2"} {
		account := http.Header{}
		if existing != "" {
			account.Set(existing, "theirs")
		}
		s, c := serveAccountKeys(t, account, true)
		r := &provider.Resource{Mark: "hotc:a", Host: unsaved{}}
		if _, err := openBox(s.Context(), c, r); err != nil {
			t.Fatal(err)
		}
		if len(account) != 1 || existing != "" && account.Get(existing) != "theirs" {
			t.Errorf("with %q set, the account now has %v", existing, account)
		}
		saved, _ := boxOf(c, r)
		if _, err := saved.api.DoAnonymously(s.Context(), cloud.Request{
			Method: http.MethodGet, Path: saved.path("x") + "?" + saved.query(http.MethodGet, "x", false),
		}); !cloud.HasStatus(err, http.StatusNotFound) || !saved.url(http.MethodGet, "x").IsSecret() {
			t.Errorf("with %q set, a signed request gives %v", existing, err)
		}
	}
}

func TestAGuestIsGivenThePublicAddress(t *testing.T) {
	s := cloudtest.New(t)
	s.Start()
	urlWith := func(key, value string) string {
		settings := s.Settings()
		settings[key] = value
		c, err := cloud.Open(s.Context(), settings)
		if err != nil {
			t.Fatal(err)
		}
		b, _ := boxOf(c, &provider.Resource{Mark: "hotc:a"})
		return b.url(http.MethodGet, "x").Text()
	}
	if inside, outside := urlWith("interface", "internal"), urlWith("interface", "public"); inside != outside {
		t.Errorf("from inside the URL is %s, and from outside %s", inside, outside)
	}
	if got := urlWith("object_store_endpoint_override", s.URL+"/chosen"); !strings.HasPrefix(got, s.URL+"/chosen/") {
		t.Errorf("with an override the URL is %s", got)
	}
}

func TestAStoreWithoutTempURLsIsFoundOut(t *testing.T) {
	s, c := serveAccountKeys(t, http.Header{"X-Account-Meta-Temp-Url-Key": {"theirs"}}, false)
	if _, err := openBox(s.Context(), c, &provider.Resource{Mark: "hotc:a", Host: unsaved{}}); !errors.Is(err, errNoTempURLs) {
		t.Errorf("got %v", err)
	}
}

func TestASignalAndItsArchivedCopyCountOnce(t *testing.T) {
	for store, name := range map[string]string{"Swift": "006signal/1700000000.00001", "Ceph": "006signal/1700000000.000017"} {
		if now, copied := signalKey("signal", "1700000000.00001"), signalKey(name, "1700000009.00000"); now != copied {
			t.Errorf("on %s the keys are %q and %q", store, now, copied)
		}
	}
}

// oneHandle is a stack in which every id is that handle's.
type oneHandle struct {
	provider.Stack
	handle *provider.Resource
}

func (s oneHandle) Find(string) (*provider.Resource, bool) { return s.handle, true }

func TestANewServerSignalsApartToAnOlderHandle(t *testing.T) {
	_, c := cloudtest.Start(t)
	handle := &provider.Resource{Mark: "hotc:handle", Data: cloudtest.JSON(t, `{"box": {"key": "k"}}`)}
	b, _ := boxOf(c, handle)
	shared, server := b.url(http.MethodPut, signalName), &provider.Resource{Mark: "hotc:server"}
	if given := ForGuest(c, oneHandle{handle: handle}, server, shared); !ir.Equal(given, shared) {
		t.Errorf("an older server is given %s", given.Text())
	}
	SetApart(server)
	if given := ForGuest(c, oneHandle{handle: handle}, server, shared); !strings.Contains(given.Text(), "/"+senderPrefix) {
		t.Errorf("a new server is given %s", given.Text())
	}
}
